// Keeps the page's workspace: in a draft if the text is the visitor's own, and always in the address.
//
// A link, an example or a lesson is only borrowed. It becomes a new draft when the visitor first changes its text,
// so it never replaces anything.
import { batch, effect, signal } from "@preact/signals";
import welcome from "../examples/saxpy.ll?raw";
import { Playground } from "../state/playground";
import { parseSettings, type Workspace } from "../state/settings";
import { listDrafts, loadDraft, saveDraft, type Draft } from "./drafts";
import { fromFragment, LinkError, LONGEST_FRAGMENT, toFragment } from "./link";

const SETTLE_MS = 250;
const NOT_SAVED = "This browser is not saving your text. Keep a link or a copy before you leave.";
const NOT_TEXT = "is not UTF-8 text. If it is bitcode, llvm-dis turns it into text; otherwise save it as UTF-8.";

function sameTexts(a: Workspace, b: Workspace): boolean {
  return a.text === b.text && a.edit?.text === b.edit?.text;
}

export class Desk {
  readonly playground = new Playground({ text: "", settings: parseSettings({}) });
  /** The visitor's own latest text, while something borrowed is on show. */
  readonly setAside = signal<Draft>();
  readonly problem = signal<string>();
  /** The draft that changes are saved to, if any. */
  draftId?: string;
  private kept = this.playground.workspace;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly otherTabs = new BroadcastChannel("stairwell-drafts");

  async start(): Promise<void> {
    await this.restore();
    effect(() => this.keep(this.playground.workspace));
    addEventListener("popstate", () => void this.restore());
    // Two tabs must not overwrite each other: when another saves our draft, ours goes on as a new one.
    this.otherTabs.onmessage = ({ data }) => data === this.draftId && this.attach(undefined);
  }

  resume(draft: Draft): void {
    this.show(draft, draft.id);
    this.publishSoon();
  }

  borrow(workspace: Workspace): void {
    this.show(workspace, undefined);
    this.publishSoon();
  }

  async openFile(file: File): Promise<void> {
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      const { target, cpu, level, pass } = this.playground.settings.value;
      this.borrow({ text, settings: parseSettings({ target, cpu, level, pass }) });
      this.save();
    } catch {
      this.problem.value = `${file.name} ${NOT_TEXT}`;
    }
  }

  /** Undefined if the text is too large for a link. */
  async link(): Promise<string | undefined> {
    const fragment = await toFragment(this.playground.workspace);
    return fragment.length > LONGEST_FRAGMENT ? undefined : new URL(fragment, location.href).href;
  }

  attach(draftId: string | undefined): void {
    this.draftId = draftId;
    // A reload finds the draft here. The address may be a keystroke behind it.
    history.replaceState({ draftId }, "");
  }

  private async restore(): Promise<void> {
    clearTimeout(this.timer);
    const { draftId } = (history.state ?? {}) as { draftId?: string };
    const own = draftId ? await loadDraft(draftId).catch(() => undefined) : undefined;
    if (own) return this.show(own, own.id);
    const linked = await fromFragment(location.hash).catch((error: LinkError) => error);
    if (linked && !(linked instanceof LinkError)) return this.show(linked, undefined);
    const latest = await this.latestDraft();
    this.show(latest ?? { text: welcome, settings: parseSettings({}) }, latest?.id);
    this.problem.value = linked?.message;
  }

  private async latestDraft(): Promise<Draft | undefined> {
    return (await listDrafts().catch(() => []))[0];
  }

  private show(workspace: Workspace, draftId: string | undefined): void {
    this.attach(draftId);
    batch(() => {
      this.playground.open((this.kept = workspace));
      this.problem.value = undefined;
      if (draftId) this.setAside.value = undefined;
    });
    void this.latestDraft().then((latest) => {
      if (!this.draftId && latest && !sameTexts(latest, this.kept)) this.setAside.value = latest;
    });
  }

  private keep(workspace: Workspace): void {
    const typed = !sameTexts(workspace, this.kept);
    if (!typed && workspace.settings === this.kept.settings) return;
    this.kept = workspace;
    if (typed) this.save();
    this.publishSoon();
  }

  private save(): void {
    const id = this.draftId ?? `${Date.now()}-${Math.random().toString(36).slice(2)}`;
    if (!this.draftId) this.attach(id);
    this.setAside.value = undefined;
    saveDraft(id, this.kept).catch(() => (this.problem.value = NOT_SAVED));
    this.otherTabs.postMessage(id);
  }

  /** Settings change with every step taken, so they are written once things are quiet. */
  private publishSoon(): void {
    clearTimeout(this.timer);
    const timer = setTimeout(async () => {
      if (this.draftId) this.save();
      const [before, link] = [location.href, await this.link()];
      const superseded = timer !== this.timer || location.href !== before;
      if (!superseded) history.replaceState(history.state, "", link ?? location.pathname + location.search);
    }, SETTLE_MS);
    this.timer = timer;
  }
}
