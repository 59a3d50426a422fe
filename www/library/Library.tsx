// The gallery: guided lessons, examples by target, and the visitor's own texts.
import { useSignal } from "@preact/signals";
import { Trash2 } from "lucide";
import type { ComponentChildren } from "preact";
import { Button, Dialog, Prose } from "../components/controls";
import { plural } from "../components/strings";
import type { Desk } from "../page/desk";
import { deleteDraft, listDrafts, type Draft } from "../page/drafts";
import { useQuery } from "../state/query";
import { parseSettings, type Workspace } from "../state/settings";
import { examples, exampleWorkspace, lessons, lessonWorkspace, type Example } from "./catalog";

interface CardProps {
  title: string;
  about: string;
  footnote: string;
  onClick(): void;
  children?: ComponentChildren;
}

function Card({ title, about, footnote, onClick, children }: CardProps) {
  return (
    <li>
      <button class="card" onClick={onClick}>
        <strong>{title}</strong>
        <span>
          <Prose text={about} />
        </span>
        <small>{footnote}</small>
      </button>
      {children}
    </li>
  );
}

function Shelf({ title, children }: { title: string; children: ComponentChildren[] }) {
  if (children.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul class="cards">{children}</ul>
    </section>
  );
}

function Drafts({ desk, onClose }: { desk: Desk; onClose(): void }) {
  const deletions = useSignal(0);
  const drafts = useQuery(() => listDrafts().catch(() => []), [deletions.value]) ?? [];
  const titleOf = ({ text }: Draft) =>
    /^\s*define .*?(@[^(]+)/m.exec(text)?.[1] ?? (text.trim().slice(0, 32) || "Empty");
  const remove = async (draft: Draft) => {
    if (!confirm(`Delete “${titleOf(draft)}” for good?`)) return;
    if (desk.draftId === draft.id) desk.attach(undefined);
    if (desk.setAside.value?.id === draft.id) desk.setAside.value = undefined;
    await deleteDraft(draft.id);
    deletions.value++;
  };
  const resume = (draft: Draft) => {
    desk.resume(draft);
    onClose();
  };
  return (
    <Shelf title="Your texts">
      {drafts.map((draft) => (
        <Card
          key={draft.id}
          title={titleOf(draft)}
          about={`${plural(draft.text.length, "character")} for ${draft.settings.target}`}
          footnote={new Date(draft.savedAt).toLocaleString()}
          onClick={() => resume(draft)}
        >
          <Button look="icon" icon={Trash2} label={`Delete ${titleOf(draft)}`} onClick={() => remove(draft)} />
        </Card>
      ))}
    </Shelf>
  );
}

export function Library({ desk, sought, onClose }: { desk: Desk; sought: string; onClose(): void }) {
  const search = useSignal(sought);
  const wanted = search.value.trim().toLowerCase();
  const matches = (...texts: string[]) => texts.some((text) => text.toLowerCase().includes(wanted));
  const found = examples.filter(({ title, about, shows }) => matches(title, about, ...shows));
  const foundLessons = lessons.filter(({ title, about }) => matches(title, about));
  const open = (workspace: Workspace) => {
    desk.borrow(workspace);
    desk.playground.pane.value = "step";
    onClose();
  };
  const openExample = (example: Example) => {
    const { text, settings } = exampleWorkspace(example);
    open({ text, settings: example.shows.indexOf(wanted) > 0 ? { ...settings, pass: wanted } : settings });
  };
  const targetOf = ({ settings }: Example) => parseSettings(settings).target;
  const titleOf = (target: string) => desk.playground.targets.value?.find(({ triple }) => triple === target)?.title;

  return (
    <Dialog title="Examples and lessons" wide onClose={onClose}>
      <input
        type="search"
        aria-label="Search examples"
        placeholder="Search by subject or by pass"
        autoFocus
        value={search.value}
        onInput={(event) => (search.value = event.currentTarget.value)}
      />
      {wanted === "" && <Drafts desk={desk} onClose={onClose} />}
      <Shelf title="Guided lessons">
        {foundLessons.map((lesson) => (
          <Card
            title={lesson.title}
            about={lesson.about}
            footnote={`Lesson in ${lesson.pages.length} steps`}
            onClick={() => open(lessonWorkspace(lesson, 0))}
          />
        ))}
      </Shelf>
      {[...new Set(found.map(targetOf))].map((target) => (
        <Shelf title={`Examples for ${titleOf(target) ?? target}`}>
          {found
            .filter((example) => targetOf(example) === target)
            .map((example) => (
              <Card
                title={example.title}
                about={example.about}
                footnote={example.shows.join(" · ")}
                onClick={() => openExample(example)}
              />
            ))}
        </Shelf>
      ))}
      {found.length + foundLessons.length === 0 && <p class="muted">Nothing matches.</p>}
    </Dialog>
  );
}
