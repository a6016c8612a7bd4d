// Files that the user drops or chooses, their way to the server, and downloads.

import { html } from "/figures/dom.js";
import { about, api, request } from "./api.js";
import { toast, withProgress } from "./dialogs.js";

const DOWNLOAD_MS = 60_000; // for the browser to take a file from the page

export function acceptDrops(onFiles, signal) {
  const veil = document.getElementById("drop");
  const over = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = false;
  };
  const drop = async (event) => {
    event.preventDefault();
    veil.hidden = true;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) =>
      item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile(),
    );
    if (found.length) await onFiles(inOrder((await Promise.all(found)).flat()));
  };
  addEventListener("dragover", over, { signal });
  addEventListener("drop", drop, { signal });
  veil.addEventListener("dragleave", () => (veil.hidden = true), { signal });
}

async function filesIn(folder) {
  const [reader, entries] = [folder.createReader(), []];
  for (let batch; (batch = await new Promise((resolve) => reader.readEntries(resolve))).length;) entries.push(...batch);
  const read = (entry) => new Promise((resolve, reject) => entry.file(resolve, reject));
  const files = await Promise.all(entries.filter((entry) => entry.isFile).map(read));
  if (!files.length) throw new Error(`${folder.name}: the folder has no files of its own.`);
  return files.map((file) => Object.assign(file, { inFolder: true }));
}

const inOrder = (files) => files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

export function chooseFiles(onFiles) {
  const input = html("input", { type: "file", multiple: true, onchange: () => onFiles(inOrder([...input.files])) });
  input.click();
}

export const isMissionFile = (file) => /\.(toml|argos|xml|zip)$/i.test(file.name);
export const isPicture = (file) => /\.(png|jpe?g|jpe|jfif|bmp|gif|webp|tiff?)$/i.test(file.name);

/** What the server makes of a file, for this mission. */
export async function upload(file, mission, { rotation = null, path = "upload", count = "" } = {}) {
  const limit = about.limits.file_bytes;
  if (file.size > limit) throw new Error(`${file.name}: the file is over the limit of ${limit / 1e6} MB.`);
  const data = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name}: the file cannot be read.`));
    reader.readAsDataURL(file);
  });
  const { wet, ...arena } = { ...mission, demonstrations: [] };
  const body = { name: file.name, data, mission: arena, rotation, in_folder: Boolean(file.inFolder) };
  return withProgress(`Reading ${file.name}${count}…`, (report) => api.post(path, body, report));
}

/** `path` may be a promise. The page fetches the file itself, so that it can send the secret and tell of a failure. */
export async function download(path) {
  try {
    const sent = await request("GET", await path);
    const name = decodeURIComponent(sent.getResponseHeader("content-disposition").split("''")[1]);
    const href = URL.createObjectURL(sent.response);
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  } catch (error) {
    toast(`Nothing was downloaded. ${error.message}`, { tone: "bad" });
  }
}
