// Runs a test binary that cargo built for WebAssembly. It can print nothing, and a test that fails is a trap.

import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
