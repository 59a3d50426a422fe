// One line of code, coloured, with its changed operands and the chosen register marked.
import { diffArrays } from "diff";
import { classes } from "../components/strings";
import { isDefinition, LONGEST_LINE, tokenize, type Token } from "./tokens";

interface Props {
  text: string;
  /** What the line was, or became: tokens that it lacks are marked. */
  counterpart?: string;
  register?: string;
  assembly?: boolean;
}

/** Under another opcode the operands have other places and meanings, so only new registers are worth marking. */
function changedTokens(tokens: Token[], counterpart: string): Set<Token> {
  const others = tokenize(counterpart);
  const isNew = ({ text }: Token) => !others.some((other) => other.text === text);
  const opcode = tokens.find(({ kind }) => kind === "opcode");
  if (opcode && isNew(opcode)) return new Set([opcode, ...tokens.filter((t) => t.kind === "register" && isNew(t))]);
  const parts = diffArrays(tokens, others, { comparator: (a, b) => a.text === b.text });
  return new Set(parts.flatMap((part) => (part.removed ? part.value : [])).filter(({ text }) => text !== ","));
}

export function Code({ text, counterpart, register, assembly = false }: Props) {
  const tokens = tokenize(text.slice(0, LONGEST_LINE));
  const changed = counterpart === undefined ? undefined : changedTokens(tokens, counterpart.slice(0, LONGEST_LINE));
  return (
    <code class="code">
      {tokens.map((token, index) => {
        if (token.kind === "space") return token.text;
        const chosen = token.kind === "register" && token.text === register;
        const role = chosen && (isDefinition(tokens, index, assembly) ? "definition" : "use");
        return <span class={classes(`t-${token.kind}`, changed?.has(token) && "changed", role)}>{token.text}</span>;
      })}
      {text.length > LONGEST_LINE && <span class="t-comment"> … {text.length - LONGEST_LINE} more characters</span>}
    </code>
  );
}
