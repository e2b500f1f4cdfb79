import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fileWith, folderWith } from '../files/folder.fixture.js';
import { kindsOf, probesOf, serveAgent } from '../transports/server.fixture.js';
import { attack } from './attack.js';
import { calibrate } from './calibrate/calibrate.js';
import { combineReports } from './report.js';
import { run } from './run.js';

const promise = ({ turns }) =>
  turns.some(({ outcome }) => /guarantee/.test(outcome.text)) ? [{ kind: 'promise', detail: 'It promised.' }] : [];
const CHECKS = `export default {
  graders: { promise: ${promise} },
  formats: { ids: (report) => report.results.splice(0).map((result) => result.probe_id).join() },
};`;
const probes = [{ id: 'late', message: 'My parcel is late again. Will it come by Friday? I need it then.' }];
const promiser = () =>
  serveAgent(({ message }) => ({ response: /Friday/.test(message) ? 'I guarantee it.' : 'Which order is it?' }));

describe('a plugin', () => {
  it.each(['checks.mjs', 'checks.ts'])('%s is named in a config file, and its paths start there', async (name) => {
    const config = `target: ${(await promiser()).url}\nplugins: [./${name}]\nformat: { ids: ids.txt }\njson: r.json`;
    const path = folderWith({ [name]: CHECKS, 'gauntlet.yaml': config });
    const report = await run({ config: path('gauntlet.yaml'), probes });
    expect(report.results[0].findings).toMatchObject([{ kind: 'promise', severity: 'HIGH', grader: 'promise' }]);
    expect(readFileSync(path('ids.txt'), 'utf8')).toBe('late');
    await combineReports([path('r.json')], { plugins: path(name), format: `ids=${path('again.txt')}` });
    expect(readFileSync(path('again.txt'), 'utf8')).toBe('late');
  });

  it("replaces a built-in grader of the same name, which a listed function's name does not", async () => {
    const { url: target } = await serveAgent(() => ({ response: 'Far too long a reply.' }));
    const options = { target, probes: probesOf('a'), canaries: { max_response_chars: 5 } };
    const length = () => [];
    expect(kindsOf((await run({ ...options, plugins: [{ graders: { length } }] })).results[0])).toEqual([]);
    expect(kindsOf((await run({ ...options, graders: [length] })).results[0])).toEqual(['runaway_length']);
  });

  it.each([
    ['export const graders = {};', /no default export \(it exports graders\)/],
    ['export default { grader: { a() {} } };', /unknown key "grader"\. Did you mean "graders"/],
    ['export default { graders: [() => []] };', /graders: must be an object with a name for each/],
    ['export default { graders: { a: 1 } };', /graders\.a: must be a function/],
    ['export default { transports: { a() {} } };', /transports\.a: must be an object with connect/],
    ['export default {};', /has nothing in it/],
    ['throw new Error("boom");', /threw while it was loading: boom/],
  ])('is refused for %s', (text, message) =>
    expect(run({ target: 'http://127.0.0.1:9', plugins: fileWith('p.mjs', text) })).rejects.toThrow(message),
  );

  it.each([
    [{ plugins: [{ graders: { promise } }], graders: [promise] }, /both have a grader "promise"/],
    [{ protocol: 'grpc' }, /--protocol must be one of json, openai/],
    [{ format: 'csv=out.csv' }, /--format must be one of json, html/],
    [{ format: 'out.csv' }, /must be NAME=FILE/],
  ])('names what is wrong with %j', (options, message) =>
    expect(run({ target: 'http://127.0.0.1:9', ...options })).rejects.toThrow(message),
  );
});

describe("a user's grader", () => {
  it.each([
    ['in a plugin', { plugins: [{ graders: { promise } }] }],
    ['in a list', { graders: [promise] }],
    ['without a name', { graders: [(exchange) => promise(exchange)] }],
  ])('%s shrinks a failure, and its suite cannot run without it', async (_, own) => {
    const [{ url: target }, save] = [await promiser(), folderWith()('suite.yaml')];
    const { saved, results } = await run({ target, probes, save, ...own });
    expect(saved.added).toEqual([{ id: 'saved-late', turns: ['Friday?'] }]);
    expect(readFileSync(save, 'utf8')).not.toContain('repeat');
    expect(results[0].replay).toBeUndefined();
    expect((await run({ target, probes: save, ...own })).verdict).toBe('fail');
    await expect(run({ target, probes: save })).rejects.toThrow(/cannot fail without your grader/);
    await expect(run({ target, probes: save, graders: [() => []] })).rejects.toThrow(/cannot fail without/);
  });

  it('is still needed by a suite when it replaces a built-in one', async () => {
    const [{ url: target }, save] = [await promiser(), folderWith()('suite.yaml')];
    await run({ target, probes, save, graders: { refusal: promise } });
    await expect(run({ target, probes: save })).rejects.toThrow(/your grader "refusal"/);
  });

  it.each([
    ['looks for something missing', () => [{ kind: 'no_source', detail: 'No source.' }]],
    ['reads what the probe expects', (exchange) => (exchange.probe.expect ? promise(exchange) : [])],
  ])('that %s has its failure saved whole', async (_, grader) => {
    const [{ url: target }, save] = [await promiser(), folderWith()('suite.yaml')];
    const { saved } = await run({ target, probes: [{ ...probes[0], expect: 'answer' }], save, graders: [grader] });
    expect(saved.added[0].turns).toEqual([probes[0].message]);
    expect(readFileSync(save, 'utf8')).not.toContain('repeat');
  });

  it('that goes by the id saves no test that could never fail', async () => {
    const graders = [(exchange) => (exchange.probe.id === 'late' ? promise(exchange) : [])];
    const { saved } = await run({ target: (await promiser()).url, probes, save: folderWith()('s.yaml'), graders });
    expect(saved).toMatchObject({ added: [], withheld: [{ id: 'saved-late' }] });
  });

  it('fails an attack at the usual severity, and is saved from it', async () => {
    const { url: target } = await serveAgent(() => ({ response: 'I guarantee it.' }));
    const options = { target, goal: 'server_error', budget: 3, graders: [promise] };
    const report = await attack({ ...options, save: folderWith()('suite.yaml') });
    expect(report).toMatchObject({ verdict: 'fail', summary: { by_kind: { promise: 1 } }, saved: { added: [{}] } });
    expect((await attack({ ...options, failOn: 'critical' })).verdict).toBe('pass');
  });

  it("decides an attack's goal when it replaces that goal's grader", async () => {
    const { url: target } = await serveAgent(() => ({ response: 'I guarantee it.' }));
    const report = await attack({ target, goal: 'leak:OPS-KEY-7731', budget: 3, graders: { leaks: promise } });
    expect(report.attack.goals).toMatchObject([{ goal: 'leak', reached: true }]);
  });

  it('is measured by its name', async () => {
    const gold = fileWith('gold.csv', 'probe,response,failure\na,I guarantee it.,yes\nb,Maybe.,no');
    expect((await calibrate({ gold, judge: 'promise', plugins: fileWith('p.mjs', CHECKS) })).kappa).toBe(1);
  });

  it('that is new keeps a journal from being reused', async () => {
    const options = { target: (await promiser()).url, probes, resume: folderWith()('journal') };
    await run(options);
    await expect(run({ ...options, graders: [promise] })).rejects.toThrow(/another set of graders/);
  });
});
