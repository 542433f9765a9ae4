import { loadNative } from "./engine.js";
import { requireLive, requireString, requireThreshold } from "./errors.js";
import { NativeTagger } from "./native/phrasemark_wasm.js";
import { type LoadOptions, type ModelSource, readModel } from "./source.js";

/** The numbers that the module gives for each entity. */
type EntityFields = [textIndex: number, typeIndex: number, start: number, end: number, score: number];
const ENTITY_FIELDS = 5;
/** Texts go to the module in batches of about this many UTF-16 units, since its memory never shrinks. */
const BATCH_UNITS = 1 << 16;

export interface Entity {
  /** The entity as it is written, which is `text.slice(start, end)`. */
  text: string;
  /** Its type, such as `PER`. */
  type: string;
  /** The offset of its start, in UTF-16 units. */
  start: number;
  /** The offset of its end, in UTF-16 units. */
  end: number;
  /** How likely it is that its edges and type are right, from 0 to 1. */
  score: number;
}

export interface TagOptions {
  /** Leaves out the entities that score less. The default is 0. */
  threshold?: number;
  /** A line break is a space, and a blank line ends a paragraph. By default each line is a paragraph. */
  wrapped?: boolean;
}

/** Finds named entities. Its calls block their thread, so a page should tag long texts in a worker. */
export class Tagger {
  readonly kind = "tagger";
  /** The types of entity that it can find. */
  readonly types: readonly string[];
  #native: NativeTagger | undefined;

  private constructor(native: NativeTagger) {
    this.#native = native;
    this.types = Object.freeze(native.types());
  }

  /** Loads the built-in tagger of people, places and organisations. It is 10 MB, and lies in the package. */
  static async english(options: LoadOptions = {}): Promise<Tagger> {
    const [head, base] = await Promise.all([
      readModel(new URL("./english/tagger.bin", import.meta.url)),
      readModel(new URL("./english/base.bin", import.meta.url), options),
    ]);
    return new Tagger(await loadNative(() => NativeTagger.load_on_base(head, base)));
  }

  /** Loads a file that `phrasemark ner train` wrote, or rejects with a `ModelError`. */
  static async load(source: ModelSource, options: LoadOptions = {}): Promise<Tagger> {
    const bytes = await readModel(source, options);
    return new Tagger(await loadNative(() => NativeTagger.load(bytes)));
  }

  /** The entities of a text, in order. The text is one document. */
  tag(text: string, options: TagOptions = {}): Entity[] {
    return this.tagMany([text], options).flat();
  }

  /** The entities of each text. Short texts are tagged faster together than one by one. */
  tagMany(texts: Iterable<string>, options: TagOptions = {}): Entity[][] {
    if (typeof texts === "string") throw new TypeError("tagMany takes many texts; give one to tag");
    requireThreshold(options.threshold);
    const found: Entity[][] = [];
    let batch: string[] = [];
    let units = 0;
    for (const text of texts) {
      requireString(text, "a text");
      batch.push(text);
      units += text.length + 1;
      if (units >= BATCH_UNITS) {
        found.push(...this.#tagBatch(batch, options));
        batch = [];
        units = 0;
      }
    }
    return found.concat(this.#tagBatch(batch, options));
  }

  #tagBatch(texts: string[], { threshold = 0, wrapped = false }: TagOptions): Entity[][] {
    const numbers = requireLive(this.#native).tag(texts, wrapped);
    const found = texts.map((): Entity[] => []);
    for (let at = 0; at < numbers.length; at += ENTITY_FIELDS) {
      const [textIndex, typeIndex, start, end, score] = [...numbers.subarray(at, at + ENTITY_FIELDS)] as EntityFields;
      if (score < threshold) continue;
      const text = texts[textIndex]!.slice(start, end);
      found[textIndex]!.push({ text, type: this.types[typeIndex]!, start, end, score });
    }
    return found;
  }

  /** Gives back its memory now, and not when it is collected as garbage. */
  free(): void {
    this.#native?.free();
    this.#native = undefined;
  }
}
