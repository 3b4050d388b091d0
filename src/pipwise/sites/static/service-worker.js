// Keeps the page for visits with no network. The page itself keeps the engine, so that it is fetched only once.
const SHELL = $shell;
const SITE = new URL(".", location.href);
const opened = () => caches.open("pipwise-site:" + SITE.pathname);

async function install() {
  const cache = await opened();
  await cache.addAll([...SHELL, new Request(SITE, { cache: "no-cache" })]);
  await skipWaiting();
}

async function activate() {
  const cache = await opened();
  for (const request of await cache.keys()) {
    const path = request.url.slice(SITE.href.length);
    if (path.startsWith("page-") && !SHELL.includes(path)) await cache.delete(request);
  }
}

// The server's page comes first, so that a site that was built anew shows at once.
async function page(request) {
  try {
    return await fetch(request.url, { cache: "no-cache", redirect: "manual", signal: AbortSignal.timeout(5000) });
  } catch {
    return (await (await opened()).match(SITE)) ?? Response.error();
  }
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const path = url.origin === SITE.origin ? url.pathname.slice(SITE.pathname.length) : null;
  if (event.request.mode === "navigate" && (path === "" || path === "index.html")) {
    event.respondWith(page(event.request));
  } else if (SHELL.includes(path)) {
    event.respondWith(opened().then(async (cache) => (await cache.match(url)) ?? fetch(event.request)));
  }
});
