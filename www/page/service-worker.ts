// Makes the page work offline after one visit. The build defines FILES as every file of the site.

declare const FILES: string[];
declare const VERSION: string;

/** The parts of a service worker's scope that are used here; its full types clash with the DOM's. */
interface Scope {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  oninstall(event: { waitUntil(work: Promise<unknown>): void }): void;
  onactivate: Scope["oninstall"];
  onfetch(event: { request: Request; respondWith(response: Promise<Response>): void }): void;
}

const scope = self as unknown as Scope;
// Several copies may be deployed under one origin, and each clears only its own old caches.
const PREFIX = `stairwell ${scope.registration.scope} `;
const CACHE = PREFIX + VERSION;

async function dropOldCaches(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** The page comes from the network when it can, to find new releases. The rest has a hash in its name. */
async function respond(request: Request): Promise<Response> {
  const cache = await caches.open(CACHE);
  const saved = await cache.match(request, { ignoreSearch: true, ignoreVary: true });
  if (!saved) return fetch(request);
  return request.mode === "navigate" ? fetch(request).catch(() => saved) : saved;
}

scope.oninstall = (event) => event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES)));
scope.onactivate = (event) => event.waitUntil(dropOldCaches());
scope.onfetch = (event) => event.respondWith(respond(event.request));

export {};
