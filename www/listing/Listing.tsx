// The listing that every view draws code with: virtualised, with lines that can be followed by pointer or keys.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { UnfoldVertical } from "lucide";
import { classes, plural } from "../components/strings";
import { Icon } from "../components/Icon";
import { VirtualList } from "../components/VirtualList";
import { usePlayground, type Playground } from "../state/playground";
import { Code } from "./Code";
import { isFold, type Cell, type Cells, type Fold, type ListingRow, type Mark } from "./rows";
import { tokenize } from "./tokens";

interface Props {
  label: string;
  rows: ListingRow[];
  /** Names what is listed. When it changes, the listing starts from the top. */
  subject?: unknown;
  /** Whether the rightmost cells are assembly. */
  assembly?: boolean;
  /** The two sides are in different languages, so marking the tokens that differ would mark them all. */
  translated?: boolean;
  /** Instructions to point at and bring into view: the rewrite being played, or the next to run. */
  current?: number[];
  /** Drawn beside each line: execution counts, live ranges. */
  aside?: (cell: Cell) => ComponentChildren;
  onUnfold?: (fold: Fold) => void;
}

/** Each kind of change has a sign and a word as well as a colour. */
export const MARKS: Record<Mark, { sign: string; word: string }> = {
  same: { sign: "", word: "" },
  added: { sign: "+", word: "added" },
  removed: { sign: "−", word: "removed" },
  old: { sign: "~", word: "rewritten" },
  new: { sign: "→", word: "became" },
  "moved-from": { sign: "↕", word: "moved away" },
  "moved-to": { sign: "↕", word: "moved" },
};

export function isFollowed(playground: Playground, cell: Cell | undefined): boolean {
  const lineage = playground.lineage.value;
  return cell?.id !== undefined && lineage !== undefined && lineage.unit === cell.unit && lineage.ids.has(cell.id);
}

function follow(playground: Playground, { unit, id }: Cell): void {
  playground.follow(unit === undefined || id === undefined ? undefined : { unit, id });
}

function registersOf({ text }: Cell): string[] {
  return [...new Set(tokenize(text).flatMap((token) => (token.kind === "register" ? [token.text] : [])))];
}

type LineProps = { cell: Cell; current: boolean } & Pick<Props, "assembly" | "translated">;

function LineCell({ cell, assembly, translated, current }: LineProps) {
  const playground = usePlayground();
  const selected = playground.selected.value;
  const isSelected = selected !== undefined && selected.id === cell.id && selected.unit === cell.unit;
  const onClick = ({ target }: MouseEvent) => {
    const register = target instanceof HTMLElement && target.matches(".t-register") ? target.textContent : undefined;
    follow(playground, cell);
    playground.register.value = register;
  };
  const { sign, word } = MARKS[cell.mark];
  const followed = isFollowed(playground, cell) && "followed";
  return (
    <div
      class={classes("line", cell.mark, followed, isSelected && "selected", current && "current")}
      data-unit={cell.unit}
      data-id={cell.id}
      onClick={onClick}
    >
      <span class="number" aria-hidden="true">
        {cell.number}
      </span>
      <span class="sign" role={word ? "img" : undefined} aria-label={word || undefined} title={word}>
        {sign}
      </span>
      <Code
        text={cell.text}
        counterpart={translated ? undefined : cell.counterpart}
        register={playground.register.value}
        assembly={assembly}
      />
    </div>
  );
}

function FoldBar({ fold, onUnfold }: { fold: Fold; onUnfold: Props["onUnfold"] }) {
  const register = usePlayground().register.value;
  const mentions = (cell?: Cell) => register && cell?.text.includes(register) && registersOf(cell).includes(register);
  const uses = fold.hidden.filter((cells) => cells.some(mentions)).length;
  return (
    <button class="fold" onClick={() => onUnfold?.(fold)}>
      <Icon shape={UnfoldVertical} />
      {plural(fold.hidden.length, "unchanged line")}
      {uses > 0 && <strong>{`${uses} with ${register}`}</strong>}
    </button>
  );
}

/** Up and down follow the next line; Enter marks each of its registers in turn. */
function useLineKeys(rows: ListingRow[]): (event: KeyboardEvent) => void {
  const playground = usePlayground();
  const cursor = useRef<Cell | undefined>(undefined);
  return (event) => {
    const direction = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (direction === undefined || event.target !== event.currentTarget) return;
    const cells = rows.flatMap((row) => (isFold(row) ? [] : row.filter((cell) => cell?.id !== undefined).slice(-1)));
    const selected = playground.selected.value;
    const isSelected = (cell?: Cell) => cell?.id === selected?.id && cell?.unit === selected?.unit;
    // One instruction can fill several rows, so the row last visited says where we are.
    const visited = isSelected(cursor.current) ? cells.indexOf(cursor.current) : -1;
    const cell = cells[(visited >= 0 ? visited : cells.findIndex(isSelected)) + direction];
    if (!cell) return;
    event.preventDefault();
    cursor.current = cell;
    const registers = direction === 0 ? registersOf(cell) : [];
    const next = registers[registers.indexOf(playground.register.value ?? "") + 1];
    follow(playground, cell);
    playground.register.value = next;
  };
}

export function Listing({ label, rows, subject, assembly, translated, current, aside, onUnfold }: Props) {
  const playground = usePlayground();
  const selected = playground.selected.value;
  const isCurrent = (cell?: Cell) => cell?.id !== undefined && current?.includes(cell.id) === true;
  const find = (test: (cell?: Cell) => boolean) => rows.findIndex((row) => !isFold(row) && row.some(test));
  const wanted = [
    current && isCurrent,
    selected && ((cell?: Cell) => cell?.id === selected.id && cell.unit === selected.unit),
    selected && ((cell?: Cell) => isFollowed(playground, cell)),
  ];
  const reveal = wanted.map((test) => (test ? find(test) : -1)).find((index) => index >= 0);

  const drawCells = (cells: Cells) => (
    <div class="row">
      {cells.map((cell, side) =>
        cell ? (
          <LineCell
            cell={cell}
            assembly={assembly && side === cells.length - 1}
            translated={translated}
            current={isCurrent(cell)}
          />
        ) : (
          <div class="line gap" />
        ),
      )}
      {cells[0] && aside?.(cells[0])}
    </div>
  );
  return (
    <VirtualList
      class="listing"
      label={label}
      items={rows}
      subject={subject}
      reveal={reveal}
      onKeyDown={useLineKeys(rows)}
    >
      {(row) => (isFold(row) ? <FoldBar fold={row} onUnfold={onUnfold} /> : drawCells(row))}
    </VirtualList>
  );
}
