import { loadNative } from "./engine.js";
import { requireLive, requireString, requireThreshold } from "./errors.js";
import { NativeClassifier } from "./native/phrasemark_wasm.js";
import { type LoadOptions, type ModelSource, readModel } from "./source.js";

/** One text, or the two of a pair. */
export type Input = string | readonly string[];

export interface ScoredLabel {
  label: string;
  /** The probability that it is right. */
  score: number;
}

export interface Prediction {
  /** The likeliest label. It is null if its score is under the threshold, or if the input is blank. */
  label: string | null;
  /** The score of the likeliest label. */
  score: number;
  /** The labels that are given, likeliest first. Only a multi-label classifier gives more than one. */
  labels: ScoredLabel[];
  /** The likeliest labels, whatever the threshold. */
  top: ScoredLabel[];
}

export interface PredictOptions {
  /** Gives no label that scores less. The default is 0, or 0.5 for a multi-label classifier. */
  threshold?: number;
  /** How many labels `top` holds. The default is 1. */
  top?: number;
}

export interface DecidingWord {
  word: string;
  /** The fall in the label's log-odds when the word is left out. */
  weight: number;
}

/** Labels texts, or pairs of texts. */
export class Classifier {
  readonly kind = "classifier";
  /** The labels that it can give, sorted. */
  readonly labels: readonly string[];
  /** Whether it gives a text any number of labels, and not just one. */
  readonly isMultiLabel: boolean;
  /** The number of texts in an input: 1, or 2 for a pair. */
  readonly textCount: number;
  #native: NativeClassifier | undefined;

  private constructor(native: NativeClassifier) {
    this.#native = native;
    this.labels = Object.freeze(native.labels());
    this.isMultiLabel = native.is_multi_label();
    this.textCount = native.text_count();
  }

  /** Loads a file that `phrasemark classify train` wrote, or rejects with a `ModelError`. */
  static async load(source: ModelSource, options: LoadOptions = {}): Promise<Classifier> {
    const bytes = await readModel(source, options);
    return new Classifier(await loadNative(() => NativeClassifier.load(bytes)));
  }

  /** Labels one input. */
  predict(input: Input, { threshold, top = 1 }: PredictOptions = {}): Prediction {
    requireThreshold(threshold);
    if (!(typeof top === "number" && top >= 0)) throw new RangeError(`top is ${top}; give a number of labels`);
    const count = Math.min(top, this.labels.length);
    return JSON.parse(requireLive(this.#native).predict(textsOf(input), threshold, count)) as Prediction;
  }

  /** The words that speak for an input's likeliest label, the weightiest first. */
  explain(input: Input): DecidingWord[] {
    return JSON.parse(requireLive(this.#native).explain(textsOf(input))) as DecidingWord[];
  }

  /** Gives back its memory now, and not when it is collected as garbage. */
  free(): void {
    this.#native?.free();
    this.#native = undefined;
  }
}

function textsOf(input: Input): string[] {
  const texts = Array.isArray(input) ? [...(input as string[])] : [input as string];
  for (const text of texts) requireString(text, "a text");
  return texts;
}
