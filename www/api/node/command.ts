#!/usr/bin/env node
// `npx stairwell`: the native command line's own code, in wasm, with Node's files and streams.
import { closeSync, openSync, readFileSync, readSync, writeFileSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { command, initSync, type System } from "./generated/stairwell.js";

const INTERNAL_ERROR = 70;
const [STDIN, STDOUT, STDERR] = [0, 1, 2];

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

/** The compiler cannot wait for an event, so a pipe that is not ready is tried again. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function read(path: string, limit: number): Uint8Array {
  const file = path === "-" ? STDIN : openSync(path, "r");
  // Only the pages that are filled take memory.
  const bytes = Buffer.allocUnsafe(limit);
  let length = 0;
  for (let count = -1; count !== 0 && length < limit; length += count) {
    count = whenReady(() => readSync(file, bytes, length, limit - length, null));
  }
  if (file !== STDIN) closeSync(file);
  return bytes.subarray(0, length);
}

function send(stream: number, bytes: Uint8Array): void {
  try {
    for (let sent = 0; sent < bytes.length;) sent += whenReady(() => writeSync(stream, bytes, sent));
  } catch (error) {
    // The reader, `head` perhaps, has seen enough.
    if (codeOf(error) !== "EPIPE") throw error;
  }
}

const system: System = {
  read,
  write: (path, bytes) => (path === "-" ? send(STDOUT, bytes) : writeFileSync(path, bytes)),
  note: (text) => send(STDERR, Buffer.from(text)),
  colored: isatty(STDERR) && !process.env.NO_COLOR,
};

function compile(words: string[]): number {
  initSync({ module: readFileSync(new URL("./generated/stairwell_bg.wasm", import.meta.url)) });
  try {
    return command(words, system);
  } catch (error) {
    system.note(`internal compiler error: ${String(error)}\n`);
    return INTERNAL_ERROR;
  }
}

const words = process.argv.slice(2);
if (words[0] === "serve") {
  await (await import("./serve.js")).serve(words.slice(1));
} else {
  process.exitCode = compile(words);
}
