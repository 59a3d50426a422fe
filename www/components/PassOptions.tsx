// Experiments on one pass: switch it or its rules off, and set its options.
import type { Step } from "../api/explore";
import { usePlayground } from "../state/playground";
import { toggled } from "../state/settings";
import { Checkbox, Prose, TextInput } from "./controls";

function Option({ name, kind, help, default: usual }: Step["options"][number]) {
  const playground = usePlayground();
  const { options } = playground.settings.value;
  const set = (value: string) => {
    const others = Object.entries(options).filter(([other]) => other !== name);
    playground.set({ options: Object.fromEntries([usual, ""].includes(value) ? others : [...others, [name, value]]) });
  };
  const about = (
    <>
      <code>--{name}</code> <Prose text={help} />
    </>
  );
  return kind === "bool" ? (
    <Checkbox checked={(options[name] ?? usual) === "true"} onChange={(checked) => set(String(checked))}>
      {about}
    </Checkbox>
  ) : (
    <div class="setting">
      <TextInput label={name} value={options[name] ?? ""} placeholder={usual} onChange={set} />
      <span>{about}</span>
    </div>
  );
}

export function PassOptions({ info }: { info: Step }) {
  const playground = usePlayground();
  const { disabledPasses, disabledRules, attributes } = playground.settings.value;
  return (
    <div class="options scrolls" role="group" aria-label="Options and rules">
      <Checkbox
        checked={!disabledPasses.includes(info.pass)}
        disabled={info.required}
        onChange={() => playground.set({ disabledPasses: toggled(disabledPasses, info.pass) })}
      >
        Run this pass {info.required && <span class="muted">(correct code needs it)</span>}
      </Checkbox>
      {info.options.map((option) => (
        <Option key={option.name} {...option} />
      ))}
      <div class="setting">
        <TextInput
          label="Target features"
          value={attributes}
          placeholder="none"
          onChange={(attributes) => playground.set({ attributes })}
        />
        <span>
          <code>--mattr</code> The target's features, for the whole pipeline.
        </span>
      </div>
      {info.rules.length > 0 && <h3>Rules</h3>}
      {info.rules.map(({ id, summary }) => (
        <Checkbox
          key={id}
          checked={!disabledRules.includes(id)}
          onChange={() => playground.set({ disabledRules: toggled(disabledRules, id) })}
        >
          <code>{id}</code> <Prose text={summary} />
        </Checkbox>
      ))}
    </div>
  );
}
