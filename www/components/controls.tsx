// The small controls that the rest is made of.
import { useSignal } from "@preact/signals";
import { Check, Copy, Info, TriangleAlert, X, type IconNode } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon";
import { classes } from "./strings";

interface ButtonProps {
  label: string;
  icon?: IconNode;
  /** "icon" shows the label only as a tooltip. */
  look?: "plain" | "quiet" | "primary" | "icon";
  hint?: string;
  pressed?: boolean;
  expanded?: boolean;
  disabled?: boolean;
  onClick(): unknown;
}

export function Button({ label, icon, look = "plain", hint, pressed, expanded, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button is-${look}`}
      title={hint ?? label}
      aria-label={label}
      aria-pressed={pressed}
      aria-expanded={expanded}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {icon && <Icon shape={icon} />}
      {look !== "icon" && <span>{label}</span>}
    </button>
  );
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const outcome = useSignal<string>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      outcome.value = "Copied";
    } catch {
      outcome.value = "The browser refused to copy";
    }
    setTimeout(() => (outcome.value = undefined), 2000);
  };
  return <Button icon={outcome.value === "Copied" ? Check : Copy} label={outcome.value ?? label} onClick={copy} />;
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [value: T, title: string][];
  disabled?: boolean;
  onChange(value: T): void;
}

export function Select({ label, value, options, disabled, onChange }: ChoiceProps<string>) {
  // A link may name what the list lacks; the control must still say what is in force.
  const all = options.some(([option]) => option === value) ? options : [[value, value], ...options];
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} disabled={disabled} onChange={(e) => onChange(e.currentTarget.value)}>
        {all.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Segments<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, title]) => (
        <button type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {title}
        </button>
      ))}
    </div>
  );
}

interface CheckboxProps {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}

export function Checkbox({ checked, disabled, onChange, children }: CheckboxProps) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(e) => onChange(e.currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

interface TextInputProps {
  label: string;
  value: string;
  placeholder?: string;
  /** Called on Enter and on leaving the field, not for each key. */
  onChange(value: string): void;
}

export function TextInput({ label, value, placeholder, onChange }: TextInputProps) {
  // The field is left alone between changes of `value`, or a redraw would undo what is being typed.
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return (
    <input
      ref={input}
      type="text"
      aria-label={label}
      placeholder={placeholder}
      spellcheck={false}
      onChange={(event) => onChange(event.currentTarget.value.trim())}
    />
  );
}

interface NoteProps {
  tone?: "info" | "warning" | "error" | "good";
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Note({ tone = "info", actions, children }: NoteProps) {
  const icon = { info: Info, warning: TriangleAlert, error: TriangleAlert, good: Check }[tone];
  return (
    <div class={`note ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon shape={icon} />
      <p>{children}</p>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

/** Text in which `backticks` mark code, as in the pass table, remarks and lessons. */
export function Prose({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      class={classes("dialog", wide && "wide")}
      aria-label={title}
      onClose={onClose}
      onClick={({ target }) => target === dialog.current && close()}
    >
      <header>
        <h2>{title}</h2>
        <Button look="icon" icon={X} label="Close" onClick={close} />
      </header>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}
