// From a function's signature to a filled-in form, and from the form to a launch.
import type { Arg, Launch, Signature, Value } from "../api/explore";
import type { LaunchForm } from "../state/settings";

/** Sizes of 8 and buffers of 256 keep the usual vector and matrix kernels within bounds. */
const USUAL = { integer: "8", float: "2", buffer: "1, 2, ...", length: "256" };
const LONGEST_BUFFER = 1 << 20;
const SECOND_DIMENSION = /\b(tid|ctaid)\.y\b|get_(global|local|group)_id\w*\(i32 (noundef )?1\)/;

/** A mistake in the form, in words for the user. */
export class FormError extends Error {}

export const TYPES = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64"];

export function isFloat(type: string): boolean {
  return type.startsWith("f");
}

export function defaultForm(entry: string, { kernel, parameters }: Signature, source: string): LaunchForm {
  return {
    entry,
    groups: "1",
    groupSize: !kernel ? "1" : SECOND_DIMENSION.test(source) ? "8, 8" : "8",
    args: parameters.map(({ type, pointer }) =>
      pointer
        ? { type, values: USUAL.buffer, length: USUAL.length }
        : { type, values: isFloat(type) ? USUAL.float : USUAL.integer },
    ),
  };
}

/** Whether a form that was filled in earlier still suits the function, which may have been edited since. */
export function suits(form: LaunchForm, entry: string, { parameters }: Signature): boolean {
  const matches = (arg: LaunchForm["args"][number], index: number) =>
    arg.length === undefined
      ? !parameters[index]?.pointer && arg.type.slice(1) === parameters[index]?.type.slice(1)
      : parameters[index]?.pointer;
  return form.entry === entry && form.args.length === parameters.length && form.args.every(matches);
}

function words(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function parseInteger(word: string): bigint {
  if (!/^-?(\d+|0x[\da-f]+)$/i.test(word)) throw new FormError(`“${word}” is not a whole number`);
  return word.startsWith("-") ? -BigInt(word.slice(1)) : BigInt(word);
}

function parseFloating(word: string): number {
  const special = new Map(Object.entries({ nan: NaN, inf: Infinity, "-inf": -Infinity })).get(word.toLowerCase());
  if (special === undefined && Number.isNaN(Number(word))) throw new FormError(`“${word}” is not a number`);
  return special ?? Number(word);
}

function integerValue(type: string, value: bigint): Value {
  const bits = Number(type.slice(1));
  const wrapped = type.startsWith("u") ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value);
  return bits > 32 ? String(wrapped) : Number(wrapped);
}

function floatValue(value: number): Value {
  if (Number.isNaN(value)) return "nan";
  return Number.isFinite(value) ? value : value > 0 ? "inf" : "-inf";
}

/** The listed values, repeated to fill the length; after `...` they go on by their last step instead. */
function fill(type: string, text: string, length: number): Value[] {
  const listed = words(text);
  const continues = ["...", "…"].includes(listed.at(-1) ?? "");
  if (continues) listed.pop();
  if (listed.length === 0) throw new FormError("give at least one value");
  if (listed.length > length) throw new FormError(`${listed.length} values are more than the ${length} that fit`);
  const sequence = <T>(values: T[], beyond: (last: T, previous: T, distance: number) => T) =>
    Array.from({ length }, (_, index) => {
      const [last, previous = last] = [values.at(-1) as T, values.at(-2)];
      const extend = continues && index >= values.length;
      return extend ? beyond(last, previous, index - values.length + 1) : (values[index % values.length] as T);
    });
  return isFloat(type)
    ? sequence(listed.map(parseFloating), (last, previous, n) => last + (last - previous) * n).map(floatValue)
    : sequence(listed.map(parseInteger), (last, previous, n) => last + (last - previous) * BigInt(n)).map((value) =>
        integerValue(type, value),
      );
}

function count(word: string): number {
  const value = Number(parseInteger(word));
  if (value < 1 || value > LONGEST_BUFFER) throw new FormError(`${word} is not between 1 and ${LONGEST_BUFFER}`);
  return value;
}

function dimensions(text: string): number[] {
  const sizes = words(text.replace(/\s*[×x]\s*/g, " ")).map(count);
  if (sizes.length > 3) throw new FormError("give at most three sizes");
  return [...sizes, 1, 1, 1].slice(0, 3);
}

function argument({ type, values, length }: LaunchForm["args"][number]): Arg {
  if (!/^([iu]\d{1,2}|f32|f64)$/.test(type)) throw new FormError(`the form cannot give a value of type ${type}`);
  if (length === undefined) return { type, value: fill(type, values, 1)[0] };
  return { type, buffer: fill(type, values, count(length)) };
}

function inField<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof FormError ? new FormError(`${name}: ${error.message}.`) : error;
  }
}

export function parameterName({ parameters }: Signature, index: number): string {
  return `%${parameters[index]?.name.replace(/^%/, "") || index}`;
}

export function toLaunch(form: LaunchForm, signature: Signature): Launch {
  return {
    entry: form.entry,
    groups: inField("Groups", () => dimensions(form.groups)),
    group_size: inField("Group size", () => dimensions(form.groupSize)),
    args: form.args.map((arg, index) => inField(parameterName(signature, index), () => argument(arg))),
  };
}
