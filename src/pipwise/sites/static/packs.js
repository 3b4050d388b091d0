// The engine's files. The page fetches each once, and keeps it for later visits.
import contents from "./contents.js";

const SITE = new URL("..", import.meta.url);
const SNAPSHOT = `${contents.packs.engine}.${contents.packs.runtime.split("/").pop()}.snapshot`;
const store = Promise.resolve().then(() => caches.open(`pipwise-site:${SITE.pathname}`)).catch(() => null);
const fetched = new Map();
const keeping = [];
let snapshot = null;

// The packs that have come, by name.
export const atHand = new Map();

// How much of the engine has come, for as long as it is coming.
export const loading = { bytes: 0, onchange() {} };

async function kept(path) {
  return (await (await store)?.match(new URL(path, SITE)).catch(() => null))?.blob();
}

function keep(path, blob) {
  keeping.push(store.then((cache) => cache.put(new URL(path, SITE), new Response(blob))).then(() => true, () => false));
}

async function fromServer(path, size) {
  const response = await fetch(new URL(path, SITE), { cache: "no-cache" });
  if (!response.ok) throw new Error(`The site has no file ${path}. Reload the page, in case the site has changed.`);
  const counter = new TransformStream({
    transform(chunk, controller) {
      loading.bytes += chunk.length;
      loading.onchange();
      controller.enqueue(chunk);
    },
  });
  const blob = await new Response(response.body.pipeThrough(counter)).blob();
  if (blob.size !== size) throw new Error(`The file ${path} did not come whole.`);
  keep(path, blob);
  return blob;
}

export function pack(name) {
  if (!fetched.has(name)) {
    const path = contents.packs[name];
    fetched.set(name, kept(path).then((blob) => blob ?? fromServer(path, contents.sizes[name])));
    fetched.get(name).then((blob) => atHand.set(name, blob), () => fetched.delete(name));
  }
  return fetched.get(name);
}

// Puts it at hand if that needs no network.
export async function packIfKept(name) {
  if (await kept(contents.packs[name])) await pack(name);
}

// The engine's memory as it is once it has started, which starts the next worker far sooner.
export async function keptSnapshot() {
  return snapshot ?? (snapshot = await kept(SNAPSHOT));
}

export function keepSnapshot(bytes) {
  keep(SNAPSHOT, (snapshot = new Blob([bytes])));
}

export async function dropSnapshot() {
  snapshot = null;
  await (await store)?.delete(new URL(SNAPSHOT, SITE));
}

async function settled(worker) {
  while (worker && !["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
}

// Whether the site will now open with no network.
export async function keepAll() {
  const registration = await navigator.serviceWorker.register(new URL("service-worker.js", SITE));
  await registration.update().catch(() => {}); // The site may have been built anew.
  await settled(registration.installing ?? registration.waiting);
  await Promise.all([navigator.serviceWorker.ready, ...Object.keys(contents.packs).map(pack)]);
  const cache = await store;
  const wanted = [...Object.values(contents.packs), SNAPSHOT].map((path) => new URL(path, SITE).href);
  const isKept = (await Promise.all(keeping)).every((each) => each);
  const isCurrent = (await (await cache.match(SITE)).text()).includes(new URL(".", import.meta.url).href.slice(SITE.href.length));
  for (const request of isKept && isCurrent ? await cache.keys() : []) {
    if (request.url.startsWith(new URL("engine/", SITE).href) && !wanted.includes(request.url)) cache.delete(request);
  }
  return isKept && isCurrent;
}
