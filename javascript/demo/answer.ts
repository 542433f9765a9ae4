/** Draws a text with its entities marked, or a classifier's labels. Nothing from a text or a model is read as markup. */

import type { Entity, Prediction } from "../src/index.js";

/** A text is drawn in blocks of about this many characters, as the reader scrolls to them. */
const BLOCK_LENGTH = 5000;
/** The most blocks that are drawn anew at once, to keep the reader's place. */
const KEPT_BLOCKS = 4;
/** The golden angle sets neighbouring types' colours far apart, however many there are. */
const HUE_STEP = 137.5;
const FIRST_HUE = 130;

export class AnswerView {
  readonly #box: HTMLElement;
  #blocks: Iterator<HTMLElement, undefined> | undefined;

  constructor(box: HTMLElement) {
    this.#box = box;
    box.addEventListener("scroll", () => this.#fill());
  }

  showEntities(text: string, entities: readonly Entity[], types: readonly string[]): void {
    const kept = Math.min(this.#box.childElementCount, KEPT_BLOCKS);
    const { scrollTop } = this.#box;
    this.clear();
    this.#blocks = markedBlocks(text, entities, types);
    for (let count = 0; count < kept; count++) this.#addBlock();
    this.#box.scrollTop = scrollTop;
    this.#fill();
  }

  showLabels({ top, labels }: Prediction): void {
    this.clear();
    for (const { label, score } of top) {
      const row = document.createElement("div");
      row.className = labels.some((given) => given.label === label) ? "label given" : "label";
      const meter = Object.assign(document.createElement("meter"), { value: score, ariaHidden: "true" });
      row.append(span(label), meter, span(score.toFixed(2)));
      this.#box.append(row);
    }
  }

  clear(): void {
    this.#blocks = undefined;
    this.#box.replaceChildren();
  }

  /** Draws until there is a screenful below what is in view. */
  #fill(): void {
    const box = this.#box;
    while (this.#blocks && box.scrollHeight <= box.scrollTop + 2 * box.clientHeight) this.#addBlock();
  }

  #addBlock(): void {
    const block = this.#blocks?.next().value;
    if (block) this.#box.append(block);
    else this.#blocks = undefined;
  }
}

function span(text: string): HTMLElement {
  return Object.assign(document.createElement("span"), { textContent: text });
}

function* markedBlocks(
  text: string,
  entities: readonly Entity[],
  types: readonly string[],
): Generator<HTMLElement, undefined> {
  let next = 0;
  for (let at = 0; at < text.length;) {
    const block = document.createElement("div");
    const end = blockEnd(text, at);
    for (let entity = entities[next]; entity && entity.start < end; entity = entities[++next]) {
      const mark = Object.assign(document.createElement("mark"), { textContent: entity.text });
      mark.dataset.note = `${entity.type} ${entity.score.toFixed(2)}`;
      mark.style.setProperty("--hue", String(FIRST_HUE + HUE_STEP * types.indexOf(entity.type)));
      block.append(text.slice(at, entity.start), mark);
      at = entity.end;
    }
    block.append(text.slice(at, end));
    at = Math.max(at, end);
    yield block;
  }
}

/** A block ends after a line if it can, or else after a space. It never splits a character. */
function blockEnd(text: string, start: number): number {
  const least = start + BLOCK_LENGTH;
  const beyond = text.slice(least, least + BLOCK_LENGTH);
  if (beyond.length < BLOCK_LENGTH) return text.length;
  const length = beyond.indexOf("\n") + 1 || beyond.indexOf(" ") + 1 || (/^[\udc00-\udfff]/.test(beyond) ? 1 : 0);
  return least + length;
}
