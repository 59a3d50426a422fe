// What the full page adds to the playground: the library, lessons, sharing, files and appearance.
import { useComputed, useSignal } from "@preact/signals";
import { BookOpen, FolderOpen, Link, Moon, Presentation, Sun, X } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, CopyButton, Dialog, Note } from "../components/controls";
import { lazy } from "../components/lazy";
import { Workbench } from "../components/Workbench";
import { useQuery } from "../state/query";
import type { Desk } from "./desk";
import { isDark, size, theme } from "./preferences";

const Library = lazy(async () => (await import("../library/Library")).Library);
const LessonBar = lazy(async () => (await import("../library/LessonBar")).LessonBar);

function Brand() {
  return (
    <h1 class="brand">
      <svg viewBox="0 0 32 32" aria-hidden="true">
        <rect width="32" height="32" rx="8" />
        <path d="M7 9h6v5h6v5h6v5" />
      </svg>
      <span>Stairwell</span>
    </h1>
  );
}

function Share({ desk, onClose }: { desk: Desk; onClose(): void }) {
  const made = useQuery(async () => ({ link: await desk.link() }));
  return (
    <Dialog title="Share" onClose={onClose}>
      <p>The link holds your text, the settings and the step you are on. Nothing is sent to a server.</p>
      {made?.link && (
        <div class="command">
          <input type="text" readOnly aria-label="Link" value={made.link} onFocus={(e) => e.currentTarget.select()} />
          <CopyButton text={made.link} label="Copy link" />
        </div>
      )}
      {made && !made.link && <Note tone="warning">This text is too large for a link. Share the file instead.</Note>}
    </Dialog>
  );
}

/** Files are caught on their way down, or the editor would paste them into the text. */
function useDroppedFiles(desk: Desk): void {
  useLayoutEffect(() => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      const [file] = event.dataTransfer.files;
      if (event.type === "drop" && file) void desk.openFile(file);
    };
    addEventListener("dragover", listener, true);
    addEventListener("drop", listener, true);
  }, []);
}

function OpenFile({ desk }: { desk: Desk }) {
  const input = useRef<HTMLInputElement>(null);
  const open = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    if (file) void desk.openFile(file);
    currentTarget.value = "";
  };
  return (
    <>
      <Button
        look="quiet"
        icon={FolderOpen}
        label="Open"
        hint="Open a .ll file"
        onClick={() => input.current?.click()}
      />
      <input ref={input} type="file" hidden onChange={open} />
    </>
  );
}

function Appearance() {
  const projector = size.value === "projector";
  return (
    <>
      <Button
        look="icon"
        icon={Presentation}
        label="Projector size"
        pressed={projector}
        onClick={() => (size.value = projector ? "normal" : "projector")}
      />
      <Button
        look="icon"
        icon={isDark() ? Sun : Moon}
        label={isDark() ? "Light theme" : "Dark theme"}
        onClick={() => (theme.value = isDark() ? "light" : "dark")}
      />
    </>
  );
}

function Banners({ desk }: { desk: Desk }) {
  const [problem, own] = [desk.problem.value, desk.setAside.value];
  const lesson = useComputed(() => desk.playground.settings.value.lesson).value;
  const dismiss = <Button look="icon" icon={X} label="Dismiss" onClick={() => (desk.problem.value = undefined)} />;
  return (
    <>
      {problem && (
        <Note tone="error" actions={dismiss}>
          {problem}
        </Note>
      )}
      {lesson && <LessonBar desk={desk} {...lesson} />}
      {own && !lesson && (
        <Note actions={<Button label="Back to my text" onClick={() => desk.resume(own)} />}>
          Your own text is kept, whatever you do with this one.
        </Note>
      )}
    </>
  );
}

export function Page({ desk }: { desk: Desk }) {
  const library = useSignal<string>();
  const sharing = useSignal(false);
  useDroppedFiles(desk);
  desk.playground.showExample = (pass) => (library.value = pass);
  const actions = (
    <>
      <Button look="quiet" icon={BookOpen} label="Examples and lessons" onClick={() => (library.value = "")} />
      <OpenFile desk={desk} />
      <Button look="quiet" icon={Link} label="Share" onClick={() => (sharing.value = true)} />
      <Appearance />
    </>
  );
  return (
    <Workbench playground={desk.playground} keyboard={window} brand={<Brand />} actions={actions}>
      <Banners desk={desk} />
      {library.value !== undefined && (
        <Library desk={desk} sought={library.value} onClose={() => (library.value = undefined)} />
      )}
      {sharing.value && <Share desk={desk} onClose={() => (sharing.value = false)} />}
    </Workbench>
  );
}
