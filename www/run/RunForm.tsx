import type { Signature } from "../api/explore";
import { TextInput } from "../components/controls";
import type { LaunchForm } from "../state/settings";
import { parameterName, TYPES } from "./launch";

interface Props {
  form: LaunchForm;
  signature: Signature;
  onChange(form: LaunchForm): void;
}

type Argument = LaunchForm["args"][number];

function ArgumentRow({ name, arg, onChange }: { name: string; arg: Argument; onChange(arg: Argument): void }) {
  return (
    <div class="argument">
      <code>{name}</code>
      {arg.length === undefined ? (
        <span class="muted">{arg.type}</span>
      ) : (
        <span class="buffer-shape">
          <TextInput
            label={`Length of ${name}`}
            value={arg.length}
            onChange={(length) => onChange({ ...arg, length })}
          />
          ×
          <select
            aria-label={`Element type of ${name}`}
            value={arg.type}
            onChange={(event) => onChange({ ...arg, type: event.currentTarget.value })}
          >
            {TYPES.map((type) => (
              <option>{type}</option>
            ))}
          </select>
        </span>
      )}
      <TextInput label={name} value={arg.values} onChange={(values) => onChange({ ...arg, values })} />
    </div>
  );
}

export function RunForm({ form, signature, onChange }: Props) {
  return (
    <div class="run-form" role="group" aria-label="Arguments">
      {form.args.map((arg, index) => (
        <ArgumentRow
          name={parameterName(signature, index)}
          arg={arg}
          onChange={(changed) => onChange({ ...form, args: form.args.with(index, changed) })}
        />
      ))}
      {signature.kernel && (
        <div class="argument">
          <span>Launch</span>
          <span class="buffer-shape">
            <TextInput label="Groups" value={form.groups} onChange={(groups) => onChange({ ...form, groups })} />
            groups of
          </span>
          <TextInput
            label="Group size"
            value={form.groupSize}
            onChange={(groupSize) => onChange({ ...form, groupSize })}
          />
        </div>
      )}
      {form.args.some(({ length }) => length !== undefined) && (
        <p class="muted">Values repeat to fill a buffer; end with ... to count on instead.</p>
      )}
    </div>
  );
}
