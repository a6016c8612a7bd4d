// Requests to the studio's server.

import { connect, send } from "./connection.js";

/** `status` is 0 when the request did not get through. */
export class Refusal extends Error {
  constructor(message, status) {
    super(sentence(message));
    this.status = status;
  }
}

/** A message begins in lower case, or with the name of a file, which must stay as it is. */
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

/** The finished request, unless it was refused. */
export async function request(method, path, body, onProgress) {
  const sent = await send(method, path, body, onProgress);
  if (sent.trouble) throw new Refusal(sent.trouble, 0);
  if (sent.status === 200) return sent;
  const { error } = await json(sent).catch(() => ({ error: "Something went wrong. The terminal has the details." }));
  throw new Refusal(error, sent.status);
}

const json = ({ response }) => new Response(response).json();

export const api = {
  get: (path) => request("GET", path).then(json),
  post: (path, body, onProgress) => request("POST", path, body, onProgress).then(json),
  put: (path, body) => request("PUT", path, body).then(json),
  delete: (path) => request("DELETE", path).then(json),
};

/** Both a path of the API and, after "#/", the address of a page. */
export const drawingPath = (id) => `drawings/${encodeURIComponent(id)}`;
export const runPath = (id) => `runs/${encodeURIComponent(id)}`;

export const go = (path) => void (location.hash = `#/${path}`);
export const refresh = () => dispatchEvent(new Event("hashchange"));

await connect();

/** The workspace's folder and key, the limits, the usual modules, and a blank mission. */
export const about = await api.get("about");
