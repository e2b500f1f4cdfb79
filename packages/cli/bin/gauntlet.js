#!/usr/bin/env node
// Committed, not built: npm links a command only if its file exists at install time.

// A run keeps little and drops much. Left alone, V8 lets the heap grow to several times what is kept, for no gain in
// speed. The compile cache holds only for the same flags, so these come first.
process.getBuiltinModule('node:v8').setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=10');
// Node 20 has no compile cache.
process.getBuiltinModule('node:module').enableCompileCache?.();
await import('../bundle/main.js');
