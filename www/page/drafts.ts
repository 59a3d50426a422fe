// The visitor's own texts, in IndexedDB. A text is removed only when the visitor says so.
import { createStore, del, get, promisifyRequest, values } from "idb-keyval";
import { parseSettings, type Workspace } from "../state/settings";

export interface Draft extends Workspace {
  version: 1;
  id: string;
  savedAt: number;
}

const store = createStore("stairwell", "drafts");

/** Fills in the settings that were added after the draft was saved. */
function completed(draft: Draft): Draft {
  return { ...draft, settings: parseSettings(draft.settings) };
}

export function saveDraft(id: string, workspace: Workspace): Promise<unknown> {
  return store("readwrite", (drafts) => {
    drafts.put({ ...workspace, version: 1, id, savedAt: Date.now() } satisfies Draft, id);
    // Committed at once, so that the write survives a reload straight after a keystroke.
    drafts.transaction.commit();
    return promisifyRequest(drafts.transaction);
  });
}

export async function loadDraft(id: string): Promise<Draft | undefined> {
  const draft = await get<Draft>(id, store);
  return draft && completed(draft);
}

/** The newest first. */
export async function listDrafts(): Promise<Draft[]> {
  return (await values<Draft>(store)).map(completed).sort((a, b) => b.savedAt - a.savedAt);
}

export function deleteDraft(id: string): Promise<void> {
  return del(id, store);
}
