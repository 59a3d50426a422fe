// Splits a line of LLVM IR, machine IR or any target's assembly into tokens. The editor and the listings share it.

export type TokenKind =
  | "comment"
  | "string"
  | "label"
  | "register"
  | "symbol"
  | "metadata"
  | "number"
  | "type"
  | "opcode"
  | "word"
  | "space"
  | "punctuation";

export interface Token {
  kind: TokenKind;
  text: string;
}

/** An initialiser can be megabytes on one line. Only this much of a line is worth tokenizing. */
export const LONGEST_LINE = 2000;

const NAME = String.raw`(?:"[^"]*"|[\p{L}\w.$]+(?:-[\p{L}_][\p{L}\w.$]*)*)`;

/** The first pattern that matches wins. */
const PATTERNS: [TokenKind, string][] = [
  ["space", String.raw`\s+`],
  ["comment", String.raw`//.*|;\s*\S.*`],
  ["label", String.raw`^${NAME}:(?=\s|$)|%?bb\.\d[\w.]*|\$L__\w+|\.LBB\w+`],
  ["string", String.raw`c?"[^"]*"?`],
  ["register", String.raw`[%$]${NAME}|[rp]\d+(?::\d+)?\b`],
  ["symbol", `@${NAME}`],
  ["metadata", String.raw`![\w.]+|#dbg_\w+|:: \(.*\)`],
  ["number", String.raw`#*-?\d[\w.]*(?:[+-]\d+)?`],
  ["type", String.raw`(?:[is]\d+|f(?:16|32|64)|ptr|half|float|double|void)(?![\w.])`],
  ["word", String.raw`[#&]?[\p{L}_.][\p{L}\w.$]*`],
  ["punctuation", "[^]"],
];
const TOKEN = new RegExp(PATTERNS.map(([, pattern]) => `(${pattern})`).join("|"), "gu");

/** Words that stand before an opcode without being one. */
const PREFIXES = new Set(["tail", "musttail", "notail", "if"]);

export function tokenize(line: string): Token[] {
  const tokens = Array.from(line.matchAll(TOKEN), (match): Token => {
    const [kind] = PATTERNS.find((_, index) => match[index + 1] !== undefined) ?? ["punctuation"];
    return { kind, text: match[0] };
  });
  const opcode = findOpcode(tokens);
  if (opcode) opcode.kind = "opcode";
  return tokens;
}

function assignmentAt(tokens: Token[]): number {
  return tokens.findIndex(({ text }, index) => text === "=" && tokens[index + 1]?.kind === "space");
}

/** Machine IR puts flags such as `nsw` first, but its opcodes start with a capital. Elsewhere it is the first word. */
function findOpcode(tokens: Token[]): Token | undefined {
  const isCandidate = ({ kind, text }: Token) => kind === "word" && !PREFIXES.has(text);
  const right = tokens.slice(assignmentAt(tokens) + 1);
  const capital = right.find(({ kind, text }) => kind !== "space" && (kind !== "word" || /^[A-Z]/.test(text)));
  return capital?.kind === "word" ? capital : (right.find(isCandidate) ?? tokens.find(isCandidate));
}

/** Whether the register at `index` is written: it is a parameter, left of `=`, or in assembly the first operand. */
export function isDefinition(tokens: Token[], index: number, assembly: boolean): boolean {
  const before = tokens.slice(0, index);
  if (before[0]?.text === "define") return true;
  const assignment = assignmentAt(tokens);
  if (assignment < 0) {
    return assembly && before.at(-2)?.kind === "opcode" && tokens.some(({ text }) => text === ",");
  }
  const count = (bracket: string) => before.filter(({ text }) => text === bracket).length;
  return index < assignment && count("(") === count(")");
}
