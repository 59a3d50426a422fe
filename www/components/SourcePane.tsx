import { CircleX, TriangleAlert } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Diagnostic } from "../api/explore";
import { usePlayground } from "../state/playground";
import { Button, Note, Prose } from "./controls";
import { mountEditor } from "./editor";
import { Icon } from "./Icon";
import { plural } from "./strings";

const MOST_PROBLEMS = 50;

export function Problem({ severity, message, help, line, column }: Diagnostic) {
  const playground = usePlayground();
  const reveal = () => {
    playground.pane.value = "source";
    if (line) playground.revealed.value = { line, column, focus: true };
  };
  return (
    <button class={`problem ${severity}`} onClick={reveal}>
      <Icon shape={severity === "error" ? CircleX : TriangleAlert} />
      <span>
        <strong>
          {severity === "error" ? "Error" : "Warning"}
          {line && ` at ${line}:${column ?? 1}`}
        </strong>{" "}
        <Prose text={message} />
        {help && (
          <small>
            <Prose text={help} />
          </small>
        )}
      </span>
    </button>
  );
}

function Problems() {
  const diagnostics = usePlayground().live.diagnostics.value;
  const errorsFirst = diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <div class="problems" aria-live="polite">
      {errorsFirst.slice(0, MOST_PROBLEMS).map((diagnostic) => (
        <Problem {...diagnostic} />
      ))}
      {diagnostics.length > MOST_PROBLEMS && <p class="muted">and {diagnostics.length - MOST_PROBLEMS} more</p>}
    </div>
  );
}

function Heading() {
  const playground = usePlayground();
  const pass = playground.edit.value?.pass;
  const functions = playground.live.compiled.value?.summary.functions;
  return (
    <>
      <div class="pane-heading">
        <h2>{pass ? "Edited step" : "Source"}</h2>
        {functions && <span class="muted">{plural(functions.length, "function")}</span>}
      </div>
      {pass && (
        <Note actions={<Button label="Discard edit" onClick={() => (playground.edit.value = undefined)} />}>
          The pipeline continues from this text, after <code>{pass}</code>.
        </Note>
      )}
    </>
  );
}

export function SourcePane() {
  const playground = usePlayground();
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (host.current ? mountEditor(host.current, playground) : undefined), [playground]);
  return (
    <section class="pane source" aria-label="Source">
      <Heading />
      <div ref={host} class="editor" tabIndex={-1} />
      <Problems />
    </section>
  );
}
