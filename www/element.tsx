// Defines <stairwell-playground>: the page's own stepper, for slides and course notes. Its text is the IR.
import { render } from "preact";
import { Workbench } from "./components/Workbench";
import { Playground } from "./state/playground";
import { parseSettings, type Settings } from "./state/settings";
import styles from "./styles/element.css?inline";

const list = (value?: string) => value?.split(/[\s,]+/).filter(Boolean);

/** What each attribute sets. Pages rely on these, so they are kept for good. */
const ATTRIBUTES: Record<string, (value?: string) => Partial<Record<keyof Settings, unknown>>> = {
  target: (target) => ({ target }),
  cpu: (cpu) => ({ cpu }),
  mattr: (attributes) => ({ attributes }),
  "opt-level": (level) => ({ level: level === undefined ? undefined : Number(level) }),
  pass: (pass) => ({ pass }),
  function: (name) => ({ function: name }),
  view: (view) => ({ view }),
  "disable-pass": (ids) => ({ disabledPasses: list(ids) }),
  "disable-rule": (ids) => ({ disabledRules: list(ids) }),
};

/** Removes the indentation that the surrounding HTML gave the text. */
function dedented(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`;
}

class PlaygroundElement extends HTMLElement {
  static readonly observedAttributes = Object.keys(ATTRIBUTES);
  private readonly root = this.attachShadow({ mode: "open" });
  /** The text may arrive after the element does: while the page is still being parsed, or from a script. */
  private readonly observer = new MutationObserver(() => this.playground?.open(this.authored()));
  private playground?: Playground;

  connectedCallback(): void {
    // Slide decks move their elements about; what the reader has typed moves along.
    const playground = (this.playground = new Playground(this.playground?.workspace ?? this.authored()));
    this.observer.observe(this, { childList: true, characterData: true, subtree: true });
    render(
      <>
        <style>{styles}</style>
        <Workbench playground={playground} keyboard={this} />
      </>,
      this.root,
    );
  }

  disconnectedCallback(): void {
    render(null, this.root);
    this.playground?.stop();
  }

  attributeChangedCallback(name: string): void {
    if (this.playground) this.playground.settings.value = this.withAttribute(this.playground.settings.value, name);
  }

  private authored() {
    const settings = Object.keys(ATTRIBUTES).reduce((so, name) => this.withAttribute(so, name), parseSettings({}));
    return { text: dedented(this.textContent), settings };
  }

  private withAttribute(settings: Settings, name: string): Settings {
    const value = this.getAttribute(name) ?? undefined;
    try {
      return parseSettings({ ...settings, ...ATTRIBUTES[name]?.(value) });
    } catch (error) {
      console.error(`<stairwell-playground> ignores ${name}="${value}": ${String(error)}`);
      return settings;
    }
  }
}

if (!customElements.get("stairwell-playground")) customElements.define("stairwell-playground", PlaygroundElement);
