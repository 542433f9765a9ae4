/** The page's side of the worker. It has one request under way at a time. */

import type { Progress } from "../src/index.js";
import type { Reply, Request } from "./messages.js";

export type Outcome = Exclude<Reply, { kind: "progress" }>;

export class Client {
  readonly #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  #last: Promise<unknown> = Promise.resolve();
  #resolve: ((outcome: Outcome) => void) | undefined;
  #breakdown: Outcome | undefined;

  constructor(onProgress: (progress: Progress) => void) {
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Reply>): void => {
      if (data.kind === "progress") onProgress(data.progress);
      else this.#resolve?.(data);
    });
    this.#worker.addEventListener("error", (): void => {
      this.#breakdown = { kind: "failed", message: "the page's worker did not start; reload the page" };
      this.#resolve?.(this.#breakdown);
    });
  }

  ask(request: Request): Promise<Outcome> {
    const send = (): Promise<Outcome> =>
      new Promise((resolve) => {
        if (this.#breakdown) return resolve(this.#breakdown);
        this.#resolve = resolve;
        this.#worker.postMessage(request);
      });
    const outcome = this.#last.then(send);
    this.#last = outcome;
    return outcome;
  }
}
