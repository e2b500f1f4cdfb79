// Goes into the bundle in place of WebAssembly.Module, which only undici's HTTP parser uses. After a few replies V8
// would optimise that parser, which takes a quarter of a second and 30 MB, and makes no run faster.
import { setFlagsFromString } from 'node:v8';

const { Module } = WebAssembly;
const DEFAULTS = ['wasm-dynamic-tiering', 'wasm-tier-up', 'wasm-lazy-compilation'];

function UnoptimisedModule(bytes) {
  for (const flag of DEFAULTS) setFlagsFromString(`--no-${flag}`);
  try {
    return new Module(bytes);
  } finally {
    // An agent's own WebAssembly keeps its speed, and the compile cache is valid only for the same flags.
    for (const flag of DEFAULTS) setFlagsFromString(`--${flag}`);
  }
}

export { UnoptimisedModule as 'WebAssembly.Module' };
