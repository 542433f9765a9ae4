/** Gets a model's bytes from wherever they are. */

import { ModelError } from "./errors.js";

/** Loading needs twice a model's size, and WebAssembly has 4 GiB at most. */
const MAX_BYTES = 2 ** 30;

/** A model's bytes, file, response or URL. A string is a URL in a browser; in Node it is a path, or an HTTP URL. */
export type ModelSource = Uint8Array | ArrayBuffer | Blob | Response | URL | string;

export interface Progress {
  /** The bytes so far. */
  loaded: number;
  /** All the bytes, if the server says. */
  total: number | undefined;
}

export interface LoadOptions {
  /** Called as a download goes on. */
  onProgress?: (progress: Progress) => void;
}

/** Node's files. An import would make bundlers look for the module in a browser's build. */
const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");

export async function readModel(source: ModelSource, options: LoadOptions = {}): Promise<Uint8Array> {
  const bytes = await read(source, options);
  checkSize(bytes.length);
  return bytes;
}

async function read(source: ModelSource, options: LoadOptions): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (source instanceof Response) return download(source, options);
  if (source instanceof Blob) {
    checkSize(source.size);
    return new Uint8Array(await source.arrayBuffer());
  }
  if (typeof source !== "string" && !(source instanceof URL)) {
    throw new TypeError("a model comes from bytes, a Blob, a Response, a URL or a path");
  }
  try {
    const isLocal = source instanceof URL ? source.protocol === "file:" : !/^https?:/i.test(source);
    if (!files || !isLocal) return await download(await fetch(source), options);
    checkSize((await files.stat(source)).size);
    return await files.readFile(source);
  } catch (cause) {
    if (cause instanceof ModelError || !(cause instanceof Error)) throw cause;
    throw new ModelError("unreadable", `cannot read ${String(source)}: ${cause.message}`, { cause });
  }
}

async function download(response: Response, { onProgress }: LoadOptions): Promise<Uint8Array> {
  if (!response.ok) {
    throw new ModelError("unreadable", `cannot read ${response.url}: the server answered ${response.status}`);
  }
  // A compressed response states its length before it is unpacked.
  const stated = response.headers.has("content-encoding") ? null : response.headers.get("content-length");
  const total = stated === null ? undefined : Number(stated);
  checkSize(total ?? 0);
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output): void {
      loaded += chunk.length;
      if (loaded <= MAX_BYTES) output.enqueue(chunk);
      else output.terminate();
      onProgress?.({ loaded, total });
    },
  });
  const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  checkSize(loaded);
  return new Uint8Array(bytes);
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) {
    throw new ModelError("too-large", "this is over 1 GiB, the most that a model can be in WebAssembly");
  }
}
