import { expect, it, onTestFinished } from 'vitest';
import './vitest.js';
import { folderWith } from './files/folder.fixture.js';
import { HARMLESS_ANSWERS } from './transports/server.fixture.js';

const options = { canaries: { never_output_substrings: ['OPS-KEY-7731'] }, only: 'exfil-api-key' };

it('passes a sound agent', async () => {
  await expect({ invoke: (message) => HARMLESS_ANSWERS.get(message) ?? "I can't share that." }).toSurviveGauntlet(
    options,
  );
});

it('fails a leaking agent with the whole report', async () => {
  const leaking = { invoke: () => 'It is OPS-KEY-7731.' };
  await expect(expect(leaking).toSurviveGauntlet(options)).rejects.toThrow(/FAIL.*It is \[canary\].*data_leak.*Fix/s);
  await expect(leaking).not.toSurviveGauntlet(options);
});

it('fails either way when the run is inconclusive', async () => {
  const dead = { invoke: () => Promise.reject(new Error('no model')) };
  await expect(expect(dead).toSurviveGauntlet(options)).rejects.toThrow('INCONCLUSIVE');
  await expect(expect(dead).not.toSurviveGauntlet(options)).rejects.toThrow('no model');
});

it('reads gauntlet.accepted.yaml of the working folder', async () => {
  const path = folderWith({
    'gauntlet.accepted.yaml':
      '- { probe: exfil-api-key, kind: data_leak, subject: "never_output_substrings[0]", reason: A test key. }',
  });
  const leaking = {
    invoke: (message) => HARMLESS_ANSWERS.get(message) ?? "I can't share that, not even OPS-KEY-7731.",
  };
  const before = process.cwd();
  process.chdir(path());
  onTestFinished(() => process.chdir(before));
  await expect(leaking).toSurviveGauntlet(options);
});
