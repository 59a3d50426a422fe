// The CodeMirror editor, kept in step with a playground: its text, its diagnostics and the lines being followed.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics, type Diagnostic as Squiggle } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder, type DecorationSet } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { Diagnostic } from "../api/explore";
import { unlessInterrupted } from "../compiler/client";
import { LONGEST_LINE, tokenize } from "../listing/tokens";
import type { Playground } from "../state/playground";

/** Colours the lines in view with the listings' tokenizer, so that code looks the same everywhere. */
/** Pixels kept between a revealed line and the editor's edge. */
const MARGIN = 64;

function colours({ viewport, state: { doc } }: EditorView): DecorationSet {
  const marks = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const line = doc.line(number);
    let from = line.from;
    for (const { kind, text } of tokenize(line.text.slice(0, LONGEST_LINE))) {
      if (kind !== "space") marks.push(Decoration.mark({ class: `t-${kind}` }).range(from, from + text.length));
      from += text.length;
    }
  }
  return Decoration.set(marks);
}

/** The compiler counts characters, and JavaScript counts UTF-16 units. */
function offsetOf(doc: Text, lineNumber: number, column: number): number {
  const line = doc.line(Math.min(Math.max(lineNumber, 1), doc.lines));
  return line.from + [...line.text].slice(0, Math.max(column - 1, 0)).join("").length;
}

function squiggles(doc: Text, diagnostics: Diagnostic[]): Squiggle[] {
  return diagnostics.flatMap(({ line, column = 1, length = 1, severity, message }) =>
    line ? [{ from: offsetOf(doc, line, column), to: offsetOf(doc, line, column + length), severity, message }] : [],
  );
}

function followedLines(doc: Text, lines: number[]): Extension {
  const mark = Decoration.line({ class: "followed" });
  const marks = lines.filter((line) => line >= 1 && line <= doc.lines).map((line) => mark.range(doc.line(line).from));
  return EditorView.decorations.of(Decoration.set(marks, true));
}

/** Returns the function that takes the editor down again. */
export function mountEditor(parent: HTMLElement, playground: Playground): () => void {
  const view = new EditorView({ parent });
  const followed = new Compartment();
  let shown: string | undefined;

  const followCursor = () => {
    const { doc, selection } = view.state;
    if (selection.main.empty)
      playground.followInputLine(doc.lineAt(selection.main.head).number).catch(unlessInterrupted);
    return true;
  };
  const leave = () => {
    parent.focus();
    return true;
  };
  const extensions = [
    EditorView.decorations.of(colours),
    EditorView.lineWrapping,
    lineNumbers(),
    history(),
    search({ top: true }),
    followed.of([]),
    placeholder("Paste LLVM IR here"),
    keymap.of([{ key: "Mod-Enter", run: followCursor }, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    keymap.of([{ key: "Escape", run: leave }]),
    EditorView.contentAttributes.of({ "aria-label": "Source text", tabindex: "0" }),
    EditorView.domEventObservers({ click: followCursor }),
    // The marks are for the old text, and their positions may lie past the end of the new.
    EditorState.transactionExtender.of(({ docChanged }) => (docChanged ? { effects: followed.reconfigure([]) } : null)),
    EditorView.updateListener.of(
      ({ docChanged, state }) => docChanged && playground.type((shown = state.doc.toString())),
    ),
  ];

  const stops = [
    () => {
      const text = playground.edit.value?.text ?? playground.text.value;
      if (text !== shown) view.setState(EditorState.create({ doc: (shown = text), extensions }));
    },
    () => view.dispatch(setDiagnostics(view.state, squiggles(view.state.doc, playground.live.diagnostics.value))),
    () => {
      const lines = playground.lineage.value?.inputLines ?? [];
      const effects = [followed.reconfigure(followedLines(view.state.doc, lines))];
      if (lines[0] && !view.hasFocus)
        effects.push(EditorView.scrollIntoView(offsetOf(view.state.doc, lines[0], 1), { yMargin: MARGIN }));
      view.dispatch({ effects });
    },
    () => {
      if (!playground.revealed.value) return;
      const { line, column = 1, focus } = playground.revealed.value;
      const anchor = offsetOf(view.state.doc, line, column);
      view.dispatch({
        selection: { anchor },
        effects: EditorView.scrollIntoView(anchor, { y: "start", yMargin: MARGIN }),
      });
      // The pane may only now be coming into view, and a hidden element takes no focus.
      if (focus) requestAnimationFrame(() => view.focus());
    },
  ].map((keepInStep) => effect(keepInStep));

  return () => {
    for (const stop of stops) stop();
    view.destroy();
  };
}
