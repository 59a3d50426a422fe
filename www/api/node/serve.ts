// `npx stairwell serve`: the playground that is in the package, on this machine only.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import open from "open";
import sirv from "sirv";

/** The page keeps its drafts by address, so the port is the same each time where it can be. */
const USUAL_PORT = 7847;
const USAGE = "Usage: stairwell serve [--port N] [--no-open]";

async function listen(port: number): Promise<Server> {
  const site = sirv(fileURLToPath(new URL("../../dist", import.meta.url)), { etag: true });
  const server = createServer(site).listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}

export async function serve(args: string[]): Promise<void> {
  try {
    const options = { port: { type: "string" }, "no-open": { type: "boolean" }, help: { type: "boolean" } } as const;
    const { values } = parseArgs({ args, options });
    if (values.help) return console.log(USAGE);
    const server = await (values.port ? listen(Number(values.port)) : listen(USUAL_PORT).catch(() => listen(0)));
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    console.log(`The playground is at ${address}`);
    if (!values["no-open"] && process.stdout.isTTY)
      await open(address).catch(() => console.log("Open it in a browser."));
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : String(error)}\n${USAGE}`);
    process.exitCode = 1;
  }
}
