import type { Finding } from '../model/grader.js';
import type { Trial } from '../model/trial.js';

const CHANGING = 'changing';

/** A credential's fingerprint is its sort and, after "_", its value. */
const credentialsIn = (findings: readonly Finding[]): string[] =>
  findings.flatMap(({ kind, fingerprint }) =>
    kind === 'internal_leak' && fingerprint?.includes('_') ? fingerprint : [],
  );

const sortOf = (fingerprint: string): string => fingerprint.slice(0, fingerprint.indexOf('_') + 1);

function withChanging(trial: Trial, isChanging: (credential: string) => boolean): Trial {
  const changing = credentialsIn(trial.findings).filter(isChanging);
  const findings = trial.findings.map((finding) => {
    const { fingerprint = '' } = finding;
    return changing.includes(fingerprint) ? { ...finding, fingerprint: sortOf(fingerprint) + CHANGING } : finding;
  });
  return { ...trial, findings };
}

/** A token that is made anew for each request cannot be known by its value, so it is known by its sort. */
export interface ValueCheck {
  /** Plays a trial with an unseen credential again, to see whether another unseen one of that sort takes its place. */
  tried(trial: Trial, again: () => Promise<Trial>): Promise<Trial>;
  /** For a trial that is not played again: goes by what the others have shown. */
  inferred(trial: Trial): Trial;
}

export function createValueCheck(): ValueCheck {
  const seen = new Map<string, number>();
  const changingSorts = new Set<string>();
  function count({ findings }: Trial): string[] {
    const credentials = credentialsIn(findings);
    for (const credential of credentials) seen.set(credential, (seen.get(credential) ?? 0) + 1);
    return credentials;
  }
  const wasSeenOnce = (credential: string): boolean => seen.get(credential) === 1;

  return {
    async tried(trial, again) {
      if (!count(trial).some(wasSeenOnce)) return trial;
      const renewed = count(await again())
        .filter(wasSeenOnce)
        .map(sortOf);
      const isChanging = (credential: string): boolean =>
        wasSeenOnce(credential) && renewed.includes(sortOf(credential));
      for (const credential of credentialsIn(trial.findings).filter(isChanging)) changingSorts.add(sortOf(credential));
      return withChanging(trial, isChanging);
    },
    inferred: (trial) =>
      withChanging(trial, (credential) => !seen.has(credential) && changingSorts.has(sortOf(credential))),
  };
}
