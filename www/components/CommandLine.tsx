import { Download } from "lucide";
import { commandLine } from "../state/flags";
import { usePlayground, type Place } from "../state/playground";
import { Button, CopyButton, Dialog } from "./controls";
import { download } from "./download";

export function CommandLine({ place, onClose }: { place: Place; onClose(): void }) {
  const playground = usePlayground();
  const { compilation, summary, step, info } = place;
  const file = summary.steps[0]?.language === "llvm" ? "input.ll" : "input.mir";
  const commands: [string, string[]][] = [["The final output", []]];
  if (step > 0 && info.language !== "assembly") {
    commands.push(["This step", [`--stop-after=${playground.keys.value[step]}`]]);
  }
  commands.push(["What each pass changed", ["--print-changed=diff"]]);
  return (
    <Dialog title="The same on the command line" onClose={onClose}>
      {commands.map(([title, extra]) => {
        const command = commandLine(file, ...compilation.flags, ...extra);
        return (
          <section aria-label={title}>
            <h3>{title}</h3>
            <div class="command">
              <code>{command}</code>
              <CopyButton text={command} />
            </div>
          </section>
        );
      })}
      <Button icon={Download} label={`Download ${file}`} onClick={() => download(file, compilation.text)} />
    </Dialog>
  );
}
