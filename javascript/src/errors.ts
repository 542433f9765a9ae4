/** What the package throws, and its checks of arguments. */

/** Why a model was refused. A later release may add others. */
export type ModelErrorCode = "wrong-kind" | "newer-format" | "damaged" | "too-large" | "unreadable";

/** A model could not be loaded. */
export class ModelError extends Error {
  override readonly name = "ModelError";

  constructor(
    readonly code: ModelErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function requireString(value: unknown, name: string): void {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string, and is of type ${typeof value}`);
}

export function requireThreshold(threshold: unknown): void {
  if (threshold !== undefined && !(typeof threshold === "number" && threshold >= 0 && threshold <= 1)) {
    throw new RangeError(`the threshold is ${String(threshold)}; give a number from 0 to 1`);
  }
}

/** A model's compiled part, unless it has been freed. */
export function requireLive<T>(native: T | undefined): T {
  if (native === undefined) throw new Error("this model has been freed; load it again");
  return native;
}
