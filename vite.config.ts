import { createHash } from "node:crypto";
import { defineConfig, type Plugin } from "vite";

const SERVICE_WORKER = "service-worker.js";

/** Builds the service worker, and tells it which files the site consists of. */
function offline(): Plugin {
  return {
    name: "offline",
    apply: "build",
    enforce: "post",
    buildStart() {
      this.emitFile({ type: "chunk", id: "www/page/service-worker.ts", fileName: SERVICE_WORKER });
    },
    generateBundle(_, bundle) {
      const worker = bundle[SERVICE_WORKER];
      const files = JSON.stringify(["./", ...Object.keys(bundle).filter((file) => file !== SERVICE_WORKER)]);
      const version = createHash("sha256").update(files).digest("hex").slice(0, 12);
      if (worker?.type === "chunk") worker.code = `const FILES=${files},VERSION="${version}";${worker.code}`;
    },
  };
}

export default defineConfig({
  // Relative addresses let the site be deployed under any path.
  base: "./",
  plugins: [offline()],
  worker: { format: "es" },
  // These have `light-dark()`, on which the themes rest.
  build: { cssTarget: ["chrome123", "firefox120", "safari17.5"] },
  // Only the worker imports it, so the development server would find it late, and reload the page.
  optimizeDeps: { include: ["@dagrejs/dagre"] },
  server: { watch: { ignored: ["**/target/**"] } },
});
