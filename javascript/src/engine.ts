/** Starts the WebAssembly module, once. */

import { ModelError, type ModelErrorCode } from "./errors.js";
import start, { Refusal } from "./native/phrasemark_wasm.js";
import { readModel } from "./source.js";

let started: Promise<unknown> | undefined;

/** Runs one of the module's loaders, and turns its refusal into a `ModelError`. */
export async function loadNative<T>(load: () => T): Promise<T> {
  started ??= start({ module_or_path: readModel(new URL("./native/phrasemark_wasm_bg.wasm", import.meta.url)) });
  try {
    await started;
  } catch (error) {
    // The network may be back for the next call.
    started = undefined;
    throw error;
  }
  try {
    return load();
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    const error = new ModelError(thrown.code as ModelErrorCode, thrown.message);
    thrown.free();
    throw error;
  }
}
