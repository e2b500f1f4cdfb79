import { REPORT_STYLESHEET } from '@gauntlet/core/html';
import { FORM_STYLES } from './form-controls.js';

export const STYLESHEET = `${REPORT_STYLESHEET}${FORM_STYLES}
.top { background: var(--card); border-bottom: 1px solid var(--line); }
.top nav { display: flex; align-items: center; gap: 20px; max-width: 1180px; min-height: 50px; margin: 0 auto; padding: 0 24px; }
.top a { color: inherit; }
.top form { margin-left: auto; }
.logo { font-size: 16px; font-weight: 700; }
.page { gap: 20px; }
.page > .heading h1, form h1, .empty h1 { font-size: 22px; }
ul.stack, .times, .run-list { list-style: none; }
.card.stack { gap: 8px; align-content: start; }
.card p > .badge { margin-right: 4px; }
time { display: inline-block; }
.card > h2 { font-size: 15px; }
.heading, .actions, .running { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 12px; }
.heading { justify-content: space-between; }
.heading > * { min-width: 0; }
.title { flex-wrap: wrap; gap: 0 12px; }
.button { display: inline-flex; align-items: center; min-height: 34px; padding: 0 12px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; }
.button:hover { background: var(--sunk); text-decoration: none; }
.primary, .primary:hover, button.primary:hover { padding: 0 16px; border-color: var(--link); background: var(--link); color: var(--card); font-weight: 600; }
.plain { border: 0; background: none; color: var(--muted); }
.facts dd:has(.command) { flex-wrap: wrap; }
.facts .command { flex-basis: 280px; }
.empty { display: grid; justify-items: center; gap: 14px; padding: 56px 20px; text-align: center; }
.login { width: min(100%, 380px); margin: 48px auto; padding: 24px; }
.card.login { gap: 14px; }
.narrow { width: min(100%, 820px); margin: 0 auto; }
.narrow .card { gap: 12px; padding: 16px 20px; }
.narrow .columns { grid-template-columns: repeat(auto-fit, minmax(min(100%, 200px), 1fr)); }
.field { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 4px; }
.field > span { font-weight: 600; }
small { color: var(--muted); font-size: 12px; }
textarea { padding: 8px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: 13px/1.5 var(--mono); resize: vertical; }
.check { display: flex; align-items: center; gap: 6px; }
.check input { min-height: 0; }
.agent { display: grid; grid-template-columns: minmax(0, 4fr) minmax(0, 6fr) 220px; align-items: center; gap: 8px 24px; }
.agent h2 { font-size: 16px; }
.trend { width: 100%; height: 40px; border-bottom: 1px solid var(--line); }
.columns .trend { height: 76px; }
.trend rect { fill: var(--tone); }
.running progress { flex: 1 1 160px; accent-color: var(--link); }
.grid { overflow-x: auto; padding: 8px 16px 8px 0; }
.grid table { width: auto; min-width: 100%; }
.grid tr + tr { border-top: 1px solid var(--line); }
.grid th:first-child { position: sticky; left: 0; min-width: 170px; width: 100%; padding: 3px 12px 3px 16px; background: var(--card); }
.grid th .badge { margin-right: 6px; }
.since { float: right; margin-left: 12px; color: var(--muted); font-size: 12px; font-weight: 400; line-height: 21px; }
.grid td, .grid th + th { padding: 3px 2px; text-align: center; white-space: nowrap; }
.grid thead a { color: var(--tone); font-weight: 700; }
.cell { display: block; min-width: 26px; border-radius: 4px; background: var(--tone); color: var(--card); font-size: 12px; line-height: 22px; }
.cell.passed, .cell.inconclusive, .cell.not_exercised { background: color-mix(in srgb, var(--tone) 14%, var(--card)); color: var(--tone); }
.run-list li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 12px; padding: 9px 16px; }
.run-list li + li { border-top: 1px solid var(--line); }
.run-list .badge { min-width: 104px; }
.actions select { max-width: 100%; }
.stale { position: fixed; inset: auto 0 0; z-index: 1; padding: 10px 16px; border-top: 2px solid var(--unsure); background: var(--card); text-align: center; }
.what { flex: 1 1 260px; }
@media (max-width: 760px) {
  .top nav { padding: 0 12px; }
  .agent { grid-template-columns: minmax(0, 1fr); }
  .grid th .badge { display: none; }
  .since { display: block; float: none; margin: 0; line-height: 17px; }
  .cell { min-width: 30px; line-height: 30px; }
}
`;
