// What a run gave, held against what the unchanged input gives.
import { useSignal } from "@preact/signals";
import type { Launch, RunResult, Signature, Value } from "../api/explore";
import { Button, Note, Prose } from "../components/controls";
import { plural } from "../components/strings";
import { parameterName } from "./launch";

const FIRST_VALUES = 16;

interface Props {
  launch: Launch;
  signature: Signature;
  result: RunResult;
  /** The run of the input, if this is a later step. */
  reference?: RunResult;
}

/** Single precision is shown with the digits that it has, not those of the double that carries it. */
function show(value: Value, type?: string): string {
  return typeof value === "number" && type === "f32" ? String(Number(value.toPrecision(8))) : String(value);
}

function Values({ values, expected, type }: { values: Value[]; expected?: Value[]; type?: string }) {
  const limit = useSignal(FIRST_VALUES);
  return (
    <dd>
      {values.slice(0, limit.value).map((value, index) => {
        const wanted = expected?.[index] ?? value;
        return (
          <span class={wanted === value ? "value" : "value wrong"} title={`[${index}]`}>
            {show(value, type)}
            {wanted !== value && <small> ≠ {show(wanted, type)}</small>}
          </span>
        );
      })}
      {values.length > limit.value && (
        <Button look="quiet" label={`${values.length - limit.value} more`} onClick={() => (limit.value *= 8)} />
      )}
    </dd>
  );
}

function outcome({ args, returned, printed }: RunResult): string {
  return JSON.stringify([args, returned, printed]);
}

function Verdict({ result, reference }: Pick<Props, "result" | "reference">) {
  const executed = plural(result.executed, "instruction");
  if (result.fault) {
    return (
      <Note tone="error">
        Stopped{result.fault.line && ` at line ${result.fault.line}`}: <Prose text={result.fault.message} />
      </Note>
    );
  }
  if (!reference || reference.fault) return <Note>Ran {executed}.</Note>;
  if (outcome(result) === outcome(reference)) return <Note tone="good">Ran {executed}. Same result as the input.</Note>;
  return <Note tone="warning">Ran {executed}. The result differs from the input's, which follows each ≠.</Note>;
}

export function Result({ launch, signature, result, reference }: Props) {
  const expected = reference?.fault ? undefined : reference;
  const buffers = result.args.flatMap(({ buffer, type }, index) => {
    const start = launch.args[index]?.buffer;
    const written = (values?: Value[]) =>
      values?.some((value, at) => show(value, type) !== show(start?.[at] ?? "", type));
    const wanted = expected?.args[index]?.buffer;
    return buffer && (written(buffer) || written(wanted)) ? [{ index, type, buffer, wanted }] : [];
  });
  return (
    <div class="result" role="group" aria-label="Result">
      <Verdict result={result} reference={reference} />
      {!result.fault && (
        <dl>
          {result.returned !== undefined && (
            <div>
              <dt>returns</dt>
              <Values
                values={[result.returned]}
                expected={[expected?.returned ?? result.returned]}
                type={signature.returns}
              />
            </div>
          )}
          {buffers.map(({ index, type, buffer, wanted }) => (
            <div key={index}>
              <dt>{parameterName(signature, index)}</dt>
              <Values values={buffer} expected={wanted} type={type} />
            </div>
          ))}
        </dl>
      )}
      {result.printed && <pre>{result.printed}</pre>}
    </div>
  );
}
