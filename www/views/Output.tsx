// The whole module's assembly, as the command line prints it.
import { Download } from "lucide";
import { Button, CopyButton, Empty } from "../components/controls";
import { download } from "../components/download";
import { plural } from "../components/strings";
import { Listing } from "../listing/Listing";
import type { Cell } from "../listing/rows";
import { usePlayground, type Place } from "../state/playground";
import { useQuery } from "../state/query";

async function fetchOutput({ compilation, summary }: Place) {
  if (!summary.ok) return undefined;
  const [output, origins] = await Promise.all([compilation.ask("output"), compilation.ask("outputLines")]);
  const lines = output.assembly.trimEnd().split("\n");
  const rows = lines.map((text, index): [Cell] => [{ text, mark: "same", number: index + 1 }]);
  for (const { line, unit, id } of origins) Object.assign(rows[line - 1]?.[0] ?? {}, { unit, id });
  return { ...output, rows };
}

export function Output({ place }: { place: Place }) {
  const { target } = usePlayground();
  const output = useQuery(() => fetchOutput(place), [place.compilation]);
  if (!place.summary.ok) return <Empty title="There is no output: the input was refused" />;
  if (!output) return null;
  const { assembly, binary, rows } = output;
  const name = `output.${target.value?.extension ?? "s"}`;
  return (
    <div class="stack">
      <div class="toolbar">
        <span class="grow">The whole module, {plural(rows.length, "line")}</span>
        <CopyButton text={assembly} />
        <Button icon={Download} label="Download" hint={`Download ${name}`} onClick={() => download(name, assembly)} />
        {binary && <Button icon={Download} label="Binary" onClick={() => download("output.spv", binary)} />}
      </div>
      <Listing label="Output" rows={rows} assembly />
    </div>
  );
}
