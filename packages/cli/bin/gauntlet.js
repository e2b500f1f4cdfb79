#!/usr/bin/env node
// Committed, not built: npm links a command only if its file exists at install time.
import '../bundle/main.js';
