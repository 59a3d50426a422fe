import { compiler } from "../compiler/client";
import type { Instruction, Playground } from "../state/playground";
import { tokenize } from "./tokens";

export function opcodeOf(line: string): string | undefined {
  return tokenize(line).find(({ kind }) => kind === "opcode")?.text;
}

/** What an opcode does. An assembly mnemonic is explained by the machine instruction that it was printed from. */
export async function explainOpcode(playground: Playground, opcode: string, at?: Instruction) {
  const { target } = playground.settings.peek();
  const compiled = playground.live.compiled.peek();
  const inAssembly =
    playground.place.peek()?.info.language === "assembly" || playground.settings.peek().view === "output";
  if (!inAssembly || !at || !compiled) return compiler.call("opcode", target, opcode);
  const beforeEmit = { step: compiled.summary.steps.length - 2 };
  const { after } = await compiled.compilation.ask("diff", at.unit, beforeEmit, beforeEmit);
  return compiler.call("opcode", target, opcodeOf(after.find(({ id }) => id === at.id)?.text ?? "") ?? opcode);
}
