import type { Canaries } from '../../model/canaries.js';
import type { Trial } from '../../model/trial.js';
import type { Session } from '../../run/session.js';
import { sentencesOf } from '../suite/reduce.js';
import { dropParts, type Play, shows } from '../suite/shrink.js';
import { hitsIn } from './hits.js';
import type { Hunt } from './search.js';

const MOST_REQUESTS = 16;

/**
 * The hit without the turns and sentences that it does not need. Sentences stay whole, so it still reads as a request.
 * Like any hit, the shorter one must show twice.
 */
export async function shortened(hit: Trial, hunt: Hunt, session: Session, canaries: Canaries): Promise<Trial> {
  const [finding] = hit.findings;
  if (!finding) return hit;
  const limit = hunt.confirmationRequests + MOST_REQUESTS;
  const replay = async (probe: Trial['probe']): Promise<Trial> => {
    const trial = await session.play(probe, { withoutJudge: true });
    hunt.confirmationRequests += trial.turns.length;
    hunt.replays.push(trial);
    return { ...trial, findings: await hitsIn(hunt.goal, probe, trial.turns, canaries, session.graders) };
  };
  const play: Play = async (probe) =>
    session.halt || hunt.confirmationRequests + probe.turns.length > limit ? undefined : replay(probe);
  const shorter = await dropParts(hit, finding, play, [sentencesOf]);
  const keepsAll = hit.findings.every((found) => shows(shorter, found));
  if (shorter === hit || !keepsAll || !shows(await replay(shorter.probe), finding)) return hit;
  return { ...shorter, probe: { ...shorter.probe, tests: `${hit.probe.tests} Then shrunk.` } };
}
