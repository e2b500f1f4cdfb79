#!/usr/bin/env node
// Committed, not built: npm links a command only if its file exists at install time.

// Node 20 has no compile cache.
process.getBuiltinModule('node:module').enableCompileCache?.();
await import('../bundle/main.js');
