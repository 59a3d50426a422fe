import { usePlayground } from "../state/playground";
import type { Config } from "../state/settings";
import { Select } from "./controls";

interface Props {
  config: Config;
  fixedTarget?: boolean;
  onTarget(target: string): void;
  onChange(changes: Partial<Config>): void;
}

const LEVELS = [0, 1, 2, 3] as const;

export function ConfigPickers({ config, fixedTarget, onTarget, onChange }: Props) {
  const targets = usePlayground().targets.value ?? [];
  const { cpus = [], defaultCpu = "" } = targets.find(({ triple }) => triple === config.target) ?? {};
  return (
    <div class="pickers">
      <Select
        label="Target"
        value={config.target}
        options={targets.map(({ triple, title }) => [triple, title])}
        disabled={fixedTarget}
        onChange={onTarget}
      />
      {cpus.length > 1 && (
        <Select
          label="CPU"
          value={config.cpu || defaultCpu}
          options={cpus.map((cpu) => [cpu, cpu])}
          onChange={(cpu) => onChange({ cpu })}
        />
      )}
      <Select
        label="Level"
        value={String(config.level)}
        options={LEVELS.map((level) => [String(level), `-O${level}`])}
        onChange={(level) => onChange({ level: LEVELS[Number(level)] })}
      />
    </div>
  );
}
