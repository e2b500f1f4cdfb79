import type { Vault } from '../secrets/vault.js';
import { type Agents, agentsIn } from './agents.js';
import type { Database } from './database.js';
import { type Outbox, outboxIn } from './outbox.js';
import { type Runs, runsIn } from './runs.js';
import { type SignIns, signInsIn } from './sign-ins.js';

export interface Store {
  agents: Agents;
  runs: Runs;
  outbox: Outbox;
  signIns: SignIns;
  transaction: Database['transaction'];
}

export const storeIn = (database: Database, vault: Vault): Store => ({
  agents: agentsIn(database, vault),
  runs: runsIn(database),
  outbox: outboxIn(database),
  signIns: signInsIn(database),
  transaction: database.transaction,
});
