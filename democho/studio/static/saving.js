// Every edit goes to the server at once. Until it has arrived, a draft of it waits in the browser's storage.

import { about, api, drawingPath } from "./api.js";
import { pause } from "./connection.js";

const DRAFTS = `democho-draft-1:${about.key}:`;
const RETRY_SECONDS = 1;
const HANDOVER_MS = 500; // for a page that was reloaded to let go of its draft
const REFUSALS = [400, 413]; // sending it again would not help
const atRisk = new Set(); // savers whose drafts do not fit in the browser's storage

/** Announces "status" when that changes, "forked" when it had to save a copy, and "refused" for an impossible edit. */
export class Saver extends EventTarget {
  status = "saved"; // or "saving", or "offline" with a `reason`

  constructor({ id, revision, name, queue = [], unfilled = null, key = claimNew() }) {
    super();
    Object.assign(this, { id, revision, name, queue, unfilled, key });
  }

  /** Strokes that the server has yet to work out, with the mission that they are on; or null. */
  hold(unfilled) {
    this.unfilled = unfilled;
    this.#keepDraft();
  }

  /** The first in the queue may have arrived unacknowledged. It is sent again, or it would look like another tab's. */
  save(mission) {
    this.queue = [...this.queue.slice(0, 1), mission];
    this.#keepDraft();
    return this.flush();
  }

  flush() {
    return (this.flushing ??= this.#drain().finally(() => (this.flushing = null)));
  }

  async #drain() {
    this.#announce("saving");
    while (this.queue.length) {
      const error = await this.#send(this.queue[0]).catch((failure) => failure);
      if (error && !REFUSALS.includes(error.status)) {
        this.#announce("offline", error.message);
        await pause(RETRY_SECONDS);
        continue;
      }
      this.queue.shift();
      this.#keepDraft();
      if (error && !this.queue.length) this.dispatchEvent(new CustomEvent("refused", { detail: error }));
    }
    this.#announce("saved");
  }

  async #send(mission) {
    const { id, revision } = await api.put(drawingPath(this.id), { revision: this.revision, mission });
    const former = this.id;
    const forked = id !== former && this.revision !== null;
    Object.assign(this, { id, revision });
    if (forked) this.dispatchEvent(new CustomEvent("forked", { detail: former }));
    if (mission.name !== this.name) this.id = await api.post(`${drawingPath(id)}/rename`);
    this.name = mission.name;
  }

  #keepDraft() {
    const { id, revision, name, queue, unfilled } = this;
    const pending = queue.length || unfilled;
    atRisk.delete(this);
    try {
      if (pending) localStorage.setItem(this.key, JSON.stringify({ id, revision, name, queue, unfilled }));
      else localStorage.removeItem(this.key);
    } catch {
      if (pending) atRisk.add(this);
    }
  }

  #announce(status, reason) {
    Object.assign(this, { status, reason });
    this.dispatchEvent(new Event("status"));
  }
}

/** A draft is its tab's until that closes. Resolves to whether it is now this one's. */
const claim = (key) =>
  new Promise((resolve) => {
    const keep = () => new Promise(() => resolve(true));
    navigator.locks.request(key, { signal: AbortSignal.timeout(HANDOVER_MS) }, keep).catch(() => resolve(false));
  });

function claimNew() {
  const key = DRAFTS + crypto.randomUUID();
  claim(key);
  return key;
}

/** What closed tabs left unsaved. */
export async function abandonedDrafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFTS));
  const claimed = await Promise.all(keys.map(claim));
  return keys
    .filter((key, index) => claimed[index] && key in localStorage)
    .map((key) => ({ ...JSON.parse(localStorage.getItem(key)), key }));
}

addEventListener("beforeunload", (event) => atRisk.size && event.preventDefault());
