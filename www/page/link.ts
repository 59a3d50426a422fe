// A link's fragment holds the whole workspace: `#v=1&settings=…&text=…`, and for an edited step `&after=…&edit=…`.
// `settings` (JSON), `text` and `edit` are raw DEFLATE in base64url. They are packed apart, so that stepping
// through a large module does not compress its text again.
import { fromUint8Array, toUint8Array } from "js-base64";
import { parseSettings, type Workspace } from "../state/settings";

const VERSION = "1";
/** The most that one part may unpack to, so that a small link cannot fill the memory. */
export const MOST_UNPACKED_BYTES = 32 << 20;
/** Browsers refuse addresses of more than about two million characters. */
export const LONGEST_FRAGMENT = 1_900_000;
/** Compression runs on the main thread, so it is done in slices between which the page can draw. */
const SLICE_BYTES = 1 << 16;

/** Why a link cannot be opened, in words for the user. */
export class LinkError extends Error {}

function slices(bytes: Uint8Array<ArrayBuffer>, size: number): ReadableStream<BufferSource> {
  let offset = 0;
  return new ReadableStream({
    async pull(controller) {
      if (offset > 0) await new Promise((resume) => setTimeout(resume));
      controller.enqueue(bytes.subarray(offset, (offset += size)));
      if (offset >= bytes.length) controller.close();
    },
  });
}

async function pack(text: string): Promise<string> {
  const stream = slices(new TextEncoder().encode(text), SLICE_BYTES).pipeThrough(new CompressionStream("deflate-raw"));
  return fromUint8Array(new Uint8Array(await new Response(stream).arrayBuffer()), true);
}

async function unpack(packed: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MOST_UNPACKED_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  // DEFLATE expands a thousandfold at most, so small slices also bound what is unpacked past the limit.
  const stream = slices(toUint8Array(packed).slice(), SLICE_BYTES / 8);
  try {
    return await new Response(stream.pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit)).text();
  } catch (error) {
    const limited = new LinkError(
      `This link unpacks to more than ${MOST_UNPACKED_BYTES >> 20} MB, which is the limit.`,
    );
    throw size > MOST_UNPACKED_BYTES ? limited : error;
  }
}

function rememberingPacker(): (text: string) => Promise<string> {
  let last: { text: string; packed: Promise<string> } | undefined;
  return (text) => (last = last?.text === text ? last : { text, packed: pack(text) }).packed;
}

const packText = rememberingPacker();
const packEdit = rememberingPacker();

export async function toFragment({ text, edit, settings }: Workspace): Promise<string> {
  const edited = edit ? `&after=${encodeURIComponent(edit.pass)}&edit=${await packEdit(edit.text)}` : "";
  return `#v=${VERSION}&settings=${await pack(JSON.stringify(settings))}${edited}&text=${await packText(text)}`;
}

/** Undefined if the fragment is not one of ours. */
export async function fromFragment(fragment: string): Promise<Workspace | undefined> {
  const parts = new URLSearchParams(fragment.slice(1));
  if (!parts.has("v")) return undefined;
  if (parts.get("v") !== VERSION) throw new LinkError("This link was made by a newer version of Stairwell.");
  const part = (name: string) => unpack(parts.get(name) ?? "");
  try {
    const pass = parts.get("after");
    return {
      text: await part("text"),
      edit: pass === null ? undefined : { pass, text: await part("edit") },
      settings: parseSettings(JSON.parse(await part("settings"))),
    };
  } catch (error) {
    throw error instanceof LinkError ? error : new LinkError("This link is damaged. It may have been cut short.");
  }
}
