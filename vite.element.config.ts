// Builds `stairwell/element`. Vite's library mode is not used, as it would inline the wasm as text.
import { defineConfig } from "vite";
import site from "./vite.config.ts";

export default defineConfig({
  ...site,
  plugins: [],
  build: {
    ...site.build,
    outDir: "lib/element",
    assetsDir: "",
    modulePreload: false,
    rolldownOptions: { input: "www/element.tsx", output: { entryFileNames: "index.js" } },
  },
});
