import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Agent, AgentDraft, Agents } from '../store/agents.js';
import { type Form, FormError, type Problems } from './fields.js';
import { draftOf } from './form.js';
import { rebased } from './older-form.js';

export interface Refusal {
  /** What was typed, laid over what is stored by now. */
  form: Form;
  stored: Agent | undefined;
  problems: Problems;
  /** The form met a change that was saved after it was opened. */
  isClash: boolean;
}

/** Gives the agent's id. Without `id`, it adds one. */
export type Save = (posted: Form, id?: number) => Promise<number | Refusal>;

const definitionOf = ({ name, settings, secrets }: AgentDraft): object => ({ name, settings, secrets });

/** A form that arrives twice, as on a double click, is saved once and succeeds twice. */
export function createSave(agents: Agents): Save {
  const lastEdits = new Map<number, { digest: string; revision: number }>();
  const agentWith = (id: number | undefined): Agent | undefined => (id === undefined ? undefined : agents.get(id));

  return async function save(posted, id) {
    const stored = agentWith(id);
    const digest = createHash('sha256').update(JSON.stringify(posted)).digest('hex');
    if (stored && isDeepStrictEqual(lastEdits.get(stored.id), { digest, revision: stored.revision })) return stored.id;
    if (id !== undefined && !stored) {
      const name = 'This agent has been deleted. Save again to add it anew, with only what this form holds.';
      return { form: posted, stored, problems: { name }, isClash: true };
    }

    const { form, clashes } = stored ? rebased(posted, stored) : { form: posted, clashes: {} };
    const draft = await draftOf(form, stored, Date.now()).catch((error) => {
      if (error instanceof FormError) return error;
      throw error;
    });
    // Another save may have ended while this one was being checked. From here on, nothing waits.
    if (agentWith(id)?.revision !== stored?.revision) return save(posted, id);

    const isWrong = draft instanceof FormError;
    const namesake = agents.named(form.name ?? '');
    if (namesake && !stored && !isWrong && isDeepStrictEqual(definitionOf(namesake), definitionOf(draft)))
      return namesake.id;
    const problems: Problems = { ...clashes, ...(isWrong && draft.problems) };
    // A clash is told only once, so it must not hide behind another problem of its field.
    for (const [field, clash] of Object.entries(clashes) as [keyof Problems, string][])
      if (problems[field] !== clash) problems[field] += `\n${clash}`;
    if (namesake && namesake.id !== id) problems.name = `Another agent has that name: ${namesake.name}.`;
    if (isWrong || Object.keys(problems).length > 0)
      return { form, stored, problems, isClash: Object.keys(clashes).length > 0 };

    if (!stored) return agents.add(draft);
    agents.update(stored.id, draft);
    lastEdits.set(stored.id, { digest, revision: stored.revision + 1 });
    return stored.id;
  };
}
