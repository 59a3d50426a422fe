// Builds `stairwell/element`. Vite's library mode is not used, as it would inline the wasm as text.
import { defineConfig, type Plugin } from "vite";
import site from "./vite.config.ts";

const WRAPPED_ADDRESS = /new URL\(new URL\(`([^`]+)`,import\.meta\.url\)\.href,``\+import\.meta\.url\)/g;

/** The user's bundler must find the worker and the wasm in turn, and knows only the form in which they were written. */
function plainAddresses(): Plugin {
  const unwrap = (code: string) => code.replace(WRAPPED_ADDRESS, 'new URL("./$1",import.meta.url)');
  return {
    name: "plain-addresses",
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === "chunk") file.code = unwrap(file.code);
        else if (typeof file.source === "string") file.source = unwrap(file.source);
      }
    },
  };
}

export default defineConfig({
  ...site,
  plugins: [plainAddresses()],
  build: {
    ...site.build,
    outDir: "lib/element",
    assetsDir: "",
    modulePreload: false,
    rolldownOptions: { input: "www/element.tsx", output: { entryFileNames: "index.js" } },
  },
});
