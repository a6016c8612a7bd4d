// The line to the studio's server: the secret that opens it, and a banner for as long as it is broken.

const SECRET = "democho-secret";
const BEAT_SECONDS = { well: 3, broken: 1 };
const TROUBLE = {
  0: "The studio is not running. Start it again with “democho studio”, and this page carries on by itself.",
  401:
    "This tab does not have the secret of the studio that is running here, which may be for another workspace. " +
    "Open the whole address that the studio printed.",
};

// Storage is kept apart for each port, and cookies are not. A tab holds on to its own, whatever other tabs open.
const secret =
  new URLSearchParams(location.search).get("token") ?? sessionStorage.getItem(SECRET) ?? localStorage.getItem(SECRET);
const banner = document.getElementById("connection");

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** Resolves to the finished request, whose `trouble` is set if it did not get through. Announces "reconnected". */
export async function send(method, path, body, onProgress) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "blob" });
  request.open(method, `/api/${path}`);
  request.setRequestHeader("authorization", `Bearer ${encodeURIComponent(secret)}`);
  if (onProgress) request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(JSON.stringify(body));
  });
  const [trouble, wasBroken] = [TROUBLE[request.status], !banner.hidden];
  if (trouble && banner.textContent !== trouble) banner.textContent = trouble;
  banner.hidden = !trouble;
  if (wasBroken && !trouble) dispatchEvent(new Event("reconnected"));
  return Object.assign(request, { trouble });
}

/** Resolves once the studio has taken the secret, which then leaves the address bar. */
export async function connect() {
  while ((await send("GET", "alive")).trouble) await pause(BEAT_SECONDS.broken);
  for (const storage of [sessionStorage, localStorage]) storage.setItem(SECRET, secret);
  history.replaceState(null, "", `/${location.hash}`);
  keepAsking();
}

async function keepAsking() {
  for (;;) {
    await pause(banner.hidden ? BEAT_SECONDS.well : BEAT_SECONDS.broken);
    if (!document.hidden) await send("GET", "alive");
  }
}
