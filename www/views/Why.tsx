// The reasons for a pass's rewrites and refusals, and the slider that plays the rewrites one at a time.
import { useSignal } from "@preact/signals";
import { Ban, Check, ChevronDown, ChevronUp } from "lucide";
import type { Diff, Remark } from "../api/explore";
import { Button, Prose } from "../components/controls";
import { Icon } from "../components/Icon";
import { classes, plural } from "../components/strings";
import { explainOpcode, opcodeOf } from "../listing/opcodes";
import { usePlayground, type Place } from "../state/playground";
import { useQuery } from "../state/query";

const PAGE = 100;

function RemarkTable({ columns, rows }: NonNullable<Remark["table"]>) {
  const numeric = columns.map((_, column) => rows.every((row) => /^[-+−]?\d*$/.test(row[column] ?? "")));
  const align = (column: number) => (numeric[column] ? "numeric" : undefined);
  return (
    <table class="table">
      <thead>
        <tr>
          {columns.map((title, column) => (
            <th class={align(column)}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {row.map((text, column) => (
              <td class={align(column)}>
                <Prose text={text} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function RemarkItem({ remark, place }: { remark: Remark; place: Place }) {
  const playground = usePlayground();
  const { rule, applied, message, table, ids } = remark;
  const id = ids.at(-1);
  const declined = !applied && !place.info.analysis;
  return (
    <li class={classes("remark", declined && "declined")}>
      <button
        disabled={id === undefined}
        onClick={() => id !== undefined && playground.follow({ unit: place.unit, id })}
      >
        <Icon shape={declined ? Ban : Check} />
        <span>
          <code class="rule">{rule}</code> {declined && <span class="tag">declined</span>} <Prose text={message} />
        </span>
      </button>
      {table && <RemarkTable {...table} />}
    </li>
  );
}

/** The tooltip's text, for those who select a line by keyboard or by touch. */
function OpcodeNote({ line }: { line: string }) {
  const playground = usePlayground();
  const opcode = opcodeOf(line) ?? "";
  const meaning = useQuery(() => explainOpcode(playground, opcode, playground.selected.value), [opcode]);
  return meaning ? (
    <p class="muted">
      <code>{opcode}</code> <Prose text={meaning} />
    </p>
  ) : null;
}

function Slider({ rewrites }: { rewrites: number }) {
  const { played } = usePlayground();
  const position = played.value ?? rewrites;
  return (
    <label class="slider">
      <span>{played.value === undefined ? "Replay" : `${position} of ${rewrites}`}</span>
      <input
        type="range"
        aria-label="Rewrites played"
        min={0}
        max={rewrites}
        value={position}
        onInput={(event) => (played.value = event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

function Reasons({ remarks, place, otherwise }: { remarks: Remark[]; place: Place; otherwise: string }) {
  const limit = useSignal(PAGE);
  if (remarks.length === 0) return <p class="muted">{otherwise}</p>;
  return (
    <>
      <ul>
        {remarks.slice(0, limit.value).map((remark) => (
          <RemarkItem remark={remark} place={place} />
        ))}
      </ul>
      {remarks.length > limit.value && <Button label="Show more" onClick={() => (limit.value += PAGE)} />}
    </>
  );
}

export function Why({ place, diff }: { place: Place; diff: Diff }) {
  const playground = usePlayground();
  const all = playground.remarks.value ?? [];
  const [selected, played] = [playground.selected.value, playground.played.value];
  const isSelected = ({ id }: { id?: number }) => id !== undefined && id === selected?.id;
  const line = diff.after.find(isSelected) ?? diff.before.find(isSelected);
  const narrowed = selected !== undefined || played !== undefined;
  const open = narrowed || playground.settings.value.why;

  // A line that is followed from another step is here only through its relatives.
  const relevant = (id: number) => (line ? id === line.id : playground.lineage.value?.ids.has(id));
  const remarks = selected
    ? all.filter(({ ids }) => ids.some(relevant))
    : all.filter(({ rewrite }) => played === undefined || rewrite === played);
  const declined = all.filter(({ applied }) => !applied).length;
  const tally = place.info.analysis
    ? plural(all.length, "finding")
    : `${all.length - declined} applied${declined > 0 ? `, ${declined} declined` : ""}`;
  const otherwise = selected
    ? "This pass has nothing to say about this line."
    : played === 0
      ? "Nothing is rewritten yet. Move the slider to the right."
      : "This pass has nothing to say here.";
  const showAll = (why: boolean) => {
    playground.unfollow();
    playground.played.value = undefined;
    playground.set({ why });
  };

  return (
    <section class={classes("why", played !== undefined && "playing")} aria-label="Why">
      <div class="toolbar">
        <button class="disclosure" aria-expanded={open} onClick={() => showAll(!open)}>
          <Icon shape={open ? ChevronDown : ChevronUp} />
          <strong>Why</strong>
          <span class="muted">{selected ? "this line" : tally}</span>
        </button>
        {narrowed && all.length > 0 && <Button look="quiet" label="All reasons" onClick={() => showAll(true)} />}
        {diff.rewrites > 1 && <Slider rewrites={diff.rewrites} />}
      </div>
      {open && (
        <div class="reasons scrolls" role="group" aria-label="Reasons" tabIndex={0}>
          <Reasons remarks={remarks} place={place} otherwise={otherwise} />
          {line && <OpcodeNote line={line.text} />}
        </div>
      )}
    </section>
  );
}
