// Turns the compiler's diff into the rows on screen: side by side or unified, with unchanged stretches folded.
import type { Diff, Line, Row, Unit } from "../api/explore";

/** "old" and "new" are the two sides of a rewritten line. */
export type Mark = "same" | "added" | "removed" | "old" | "new" | "moved-from" | "moved-to";

export interface Cell extends Line {
  mark: Mark;
  /** 1-based. */
  number: number;
  /** Absent where the line cannot be followed. */
  unit?: Unit;
  /** The other side of a rewritten line. */
  counterpart?: string;
}

/** One cell, or two side by side, of which one may be empty. */
export type Cells = (Cell | undefined)[];

export interface Fold {
  /** The position of the first hidden row. */
  start: number;
  hidden: Cells[];
}

export type ListingRow = Cells | Fold;

export function isFold(row: ListingRow): row is Fold {
  return "hidden" in row;
}

function sides(diff: Diff, row: Row, unit?: Unit): [Cell | undefined, Cell | undefined] {
  const [before, after] = [diff.before[row.before ?? -1], diff.after[row.after ?? -1]];
  const cell = (line: Line | undefined, index = 0, rewritten: Mark, other?: Line): Cell | undefined => {
    if (!line) return undefined;
    const common = { ...line, number: index + 1, unit };
    if (row.kind !== "rewritten") return { ...common, mark: row.kind };
    return { ...common, mark: rewritten, counterpart: other?.text };
  };
  return [cell(before, row.before, "old", after), cell(after, row.after, "new", before)];
}

/** The lines after the step, with no sign of what changed. */
export function plainRows(diff: Diff, unit?: Unit): Cells[] {
  return diff.rows.flatMap(({ after = -1 }): Cells[] => {
    const line = diff.after[after];
    return line ? [[{ ...line, mark: "same", number: after + 1, unit }]] : [];
  });
}

export function unifiedRows(diff: Diff, unit?: Unit): Cells[] {
  return diff.rows.flatMap((row) => {
    const [before, after] = sides(diff, row, unit);
    return (row.kind === "same" ? [after] : [before, after]).filter(Boolean).map((cell) => [cell]);
  });
}

/** Added lines fill the gaps beside the removed lines that they follow. */
export function splitRows(diff: Diff, unit?: Unit): Cells[] {
  const rows: Cells[] = [];
  let gap = 0;
  let previous: Row["kind"] = "same";
  for (const row of diff.rows) {
    const [before, after] = sides(diff, row, unit);
    const beside = row.kind === "added" ? rows[gap++] : undefined;
    if (beside) beside[1] = after;
    else rows.push([before, after]);
    if (row.kind === "removed" && previous !== "removed") gap = rows.length - 1;
    else if (row.kind !== "removed" && !beside) gap = rows.length;
    previous = row.kind;
  }
  return rows;
}

export function isChanged(cells: Cells): boolean {
  return cells.some((cell) => cell && cell.mark !== "same");
}

const CONTEXT = 3;
const SHORTEST_FOLD = 4;

/** Folds what is far from any change, but for the rows that are `pinned`. */
export function folded(rows: Cells[], pinned: (cells: Cells, index: number) => boolean): ListingRow[] {
  const shown = rows.map(pinned);
  rows.forEach((cells, index) => {
    if (isChanged(cells)) shown.fill(true, Math.max(index - CONTEXT, 0), index + CONTEXT + 1);
  });
  const result: ListingRow[][] = [];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    while (end < rows.length && shown[end] === shown[start]) end++;
    const stretch = rows.slice(start, end);
    const folds = !shown[start] && stretch.length >= SHORTEST_FOLD;
    result.push(folds ? [{ start, hidden: stretch }] : stretch);
  }
  return result.flat();
}
