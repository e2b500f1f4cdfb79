import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from './workspaces.js';

/** Type-checks every TypeScript file under the folder, as a user's strict project would. */
export function typeCheck(folder) {
  const compilerOptions = { strict: true, module: 'nodenext', types: ['node'], noEmit: true, skipLibCheck: true };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  execSync(`npx --no -- tsc --project "${folder}"`, { cwd: CHECKOUT, stdio: 'inherit' });
}
