import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./tests/browser/chromium.ts";

// The site is tested under a sub-path, as it may be deployed under any.
const PORT = Number(process.env.STAIRWELL_TEST_PORT ?? 4273);
const BASE = "/some/sub/path/";
const SITE = `http://localhost:${PORT}${BASE}`;

export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.ts",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: process.env.CI === "true",
  reporter: "list",
  use: {
    baseURL: SITE,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    // Only the offline test wants one.
    serviceWorkers: "block",
    launchOptions: { executablePath: chromiumPath },
  },
  webServer: {
    command: `npx vite build && npx vite preview --base ${BASE} --port ${PORT} --strictPort`,
    url: SITE,
    timeout: 180_000,
  },
});
