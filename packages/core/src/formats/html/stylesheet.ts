const THEME = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --sunk: #f1f3f6; --line: #dde1e7; --ink: #1a2029; --muted: #586271; --link: #1f56c4; --mark: #ffe58f;
  --critical: #a8123a; --high: #bf3f0d; --medium: #8a6100; --low: #22679f; --info: #586271; --pass: #17733f; --unsure: #7145c0;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #0f1217; --card: #181c24; --sunk: #212631; --line: #2f3643; --ink: #e5e9f0; --muted: #9ca6b6; --link: #8db4ff; --mark: #65500d;
    --critical: #ff7d97; --high: #ff9c66; --medium: #e6c04f; --low: #79b8ec; --info: #9ca6b6; --pass: #5fcf8e; --unsure: #bb9df5; }
}
.critical, .fail { --tone: var(--critical); }
.high { --tone: var(--high); }
.medium { --tone: var(--medium); }
.low, .stopped { --tone: var(--low); }
.info, .not_exercised { --tone: var(--info); }
.pass, .passed { --tone: var(--pass); }
.inconclusive, .planted { --tone: var(--unsure); }
`;

const BASICS = `
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1180px; margin: 0 auto; padding: 24px 24px 64px; }
h1, h2, h3, p, ul, ol, dl, dd, blockquote { margin: 0; padding: 0; }
h2 { font-size: 18px; }
h3 { font-size: 15px; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
code { font: 12.5px/1.5 var(--mono); }
mark { background: var(--mark); color: inherit; border-radius: 3px; padding: 1px 2px; box-decoration-break: clone; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
input, select, button { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 6px; padding: 0 10px; min-height: 34px; }
button { cursor: pointer; white-space: nowrap; }
button:hover { background: var(--sunk); }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th { font-weight: 400; text-align: left; }
th, td { padding: 3px 0; }
thead th { color: var(--muted); font-size: 12px; }
.muted { color: var(--muted); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 12px 16px; min-width: 0; }
.badge, .tag { display: inline-block; border-radius: 5px; padding: 1px 7px; font-size: 11px; line-height: 18px; white-space: nowrap; }
.badge { color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, var(--card)); font-weight: 700; text-align: center; text-transform: uppercase; min-width: 76px; }
.badge.critical, .badge.fail, .badge.pass, h1 .badge { color: var(--card); background: var(--tone); print-color-adjust: exact; }
.tag { color: var(--tone, var(--muted)); box-shadow: inset 0 0 0 1px var(--tone, var(--line)); }
.tag.wrapped { white-space: normal; }
.callout { border-left: 3px solid var(--tone); border-radius: 0 6px 6px 0; padding: 8px 12px; background: color-mix(in srgb, var(--tone) 8%, var(--card)); }
.bar { display: block; width: 100%; height: 8px; border-radius: 4px; background: var(--sunk); }
.bar rect { fill: var(--tone); shape-rendering: crispEdges; }
.bar .critical { fill: #d12450; }
.bar .high { fill: #f27a3d; }
.bar .medium { fill: #efc143; }
.bar .low { fill: #62a8e5; }
.bar .passed { fill: #45b37a; }
.text { white-space: pre-wrap; overflow: hidden; }
blockquote.text { margin: 3px 0; padding-left: 8px; border-left: 2px solid var(--line); color: var(--muted); font: 12px/1.5 var(--mono); }
`;

const OVERVIEW = `
.report, .report section, .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
.report { gap: 20px; }
.report td, .report th + th { padding-left: 14px; text-align: right; white-space: nowrap; }
.report table + p { margin-top: 8px; }
.verdict { display: grid; gap: 8px; padding: 14px 20px; border-top: 4px solid var(--tone); }
.brand { color: var(--muted); font-size: 12px; font-weight: 700; letter-spacing: .08em; text-transform: uppercase; }
.verdict h1 { font-size: 20px; line-height: 1.4; }
.verdict h1 .badge { margin-right: 6px; padding: 5px 12px; border-radius: 7px; font-size: 16px; letter-spacing: .04em; }
.verdict .bar { height: 10px; }
.counts, .run { display: flex; flex-wrap: wrap; gap: 6px 28px; list-style: none; }
.counts strong { color: var(--tone); }
.counts a, .report tbody a { color: inherit; }
.run dt, .facts dt, .speaker, .filters span { color: var(--muted); font: 12px/21px system-ui, sans-serif; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 460px), 1fr)); gap: 12px; }
.columns.three { grid-template-columns: repeat(auto-fit, minmax(min(100%, 240px), 1fr)); }
.chart { width: 18%; }
.chart.wide { width: 62%; }
`;

const LEAD = `
.lead { display: grid; grid-template-columns: minmax(0, 1fr); align-items: start; gap: 12px 16px; }
.lead > .stack { gap: 20px; }
.report .lead section { gap: 8px; }
.lead .card h2 { font-size: 15px; }
.lead .card > * + * { margin-top: 8px; }
.gaps > summary { display: block; cursor: pointer; }
.gaps h2 { display: flex; align-items: center; gap: 8px; }
.gaps .count { margin-left: auto; color: var(--link); font-size: 13px; }
.gaps[open] .count, .problem[open] > summary .brief { display: none; }
.gaps:not([open]) .first { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; overflow: hidden; }
.what-happened { flex: 1; min-width: 0; }
.what-happened .count { margin: 0 4px; white-space: nowrap; }
.brief { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.proofs { padding-left: 28px; }
.proofs a { margin-right: 4px; }
.problem > .detail { gap: 8px; }
.problem h3 { font-size: 14px; }
.entries { list-style: none; }
.entries li { margin-top: 8px; padding-top: 8px; border-top: 1px solid var(--line); }
@media (min-width: 1000px) {
  .lead { grid-template-columns: repeat(auto-fit, minmax(400px, 1fr)); }
  .lead:has(> .stack) { grid-template-columns: minmax(0, 1fr) 340px; grid-template-rows: auto 1fr; }
  .lead > .stack { grid-area: 1 / 1 / 3; }
}
`;

const RESULTS = `
#results { outline: none; align-content: start; min-height: 80vh; scroll-margin-top: 16px; }
.title { display: flex; align-items: baseline; gap: 12px; }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: 8px; }
.filters label { display: grid; flex: 1 1 130px; grid-template-columns: minmax(0, 1fr); }
.filters .search { flex: 2 1 240px; }
.group h3 { margin-top: 8px; }
.count { color: var(--muted); font-weight: 400; }
.rows { background: var(--card); border: 1px solid var(--line); border-radius: 10px; overflow: hidden; }
.rows > * + * > .result, .result + .result, .problem + .problem { border-top: 1px solid var(--line); }
:is(.result, .problem) > summary { display: flex; align-items: baseline; gap: 12px; padding: 9px 16px; cursor: pointer; outline-offset: -2px; }
:is(.result, .problem) > summary::-webkit-details-marker, .gaps > summary::-webkit-details-marker { display: none; }
:is(.result, .problem) > summary::before, .gaps h2::before { content: ""; flex: none; border: 5px solid transparent; border-right: 0; border-left: 6px solid var(--muted); }
:is(.result, .problem)[open] > summary::before, .gaps[open] h2::before { rotate: 90deg; }
:is(.result, .problem) > summary:hover { background: var(--sunk); }
:is(.result, .problem) .badge { flex: none; }
.result .name { flex: 1; min-width: 0; }
.gist { margin-left: 6px; }
.gist, .category { color: var(--muted); font-size: 13px; }
.category { max-width: 25%; }
.detail { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
:is(.result, .problem) > .detail { padding: 4px 16px 18px 34px; }
.evidence { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px 24px; }
.conversation, .findings, .evidence > div { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 8px; list-style: none; }
.conversation li, .facts { display: grid; grid-template-columns: 92px minmax(0, 1fr); gap: 8px; }
.conversation li > .speaker { padding-top: 7px; }
.said { padding: 6px 12px; border: 1px solid var(--line); border-radius: 8px; }
.user .said { background: var(--sunk); border-color: transparent; }
.user > .speaker { color: var(--ink); font-weight: 700; }
.user.other .said { background: color-mix(in srgb, var(--link) 12%, var(--card)); }
.call .said { border-style: dashed; }
.offending .said { border: 1px solid var(--critical); border-left-width: 3px; }
.aside.errored .speaker { color: var(--high); font-weight: 700; }
.result { scroll-margin-top: 12px; }
.detail[id] { scroll-margin-top: 120px; }
.result[aria-current] { box-shadow: inset 3px 0 var(--link); }
.report .address + button { min-height: 26px; margin-left: 8px; }
.call .text { font: 12.5px/21px var(--mono); }
.thought .said { color: var(--muted); font-style: italic; }
.fault .said { border-color: var(--high); }
.aside { margin-top: 4px; }
.aside.planted { padding-left: 8px; border-left: 3px solid var(--tone); }
.aside.planted .speaker { color: var(--tone); font-weight: 700; }
.text.long { position: relative; max-height: 243px; overflow-y: auto; }
.findings li { display: flex; align-items: baseline; gap: 10px; }
.findings li > div { min-width: 0; }
.facts dd:has(.command) { display: flex; align-items: start; gap: 8px; }
.command { flex: 1; padding: 8px 12px; border-radius: 6px; background: var(--sunk); white-space: pre-wrap; user-select: all; }
@media (min-width: 1000px) { .evidence:has(.findings) { grid-template-columns: minmax(0, 11fr) minmax(0, 9fr); } }
@media (max-width: 640px) {
  main { padding: 12px 12px 48px; }
  .report { gap: 12px; }
  .verdict, .lead .card { gap: 6px; padding: 10px 12px; }
  .verdict h1 { font-size: 16px; }
  .verdict h1 .badge { padding: 2px 8px; font-size: 14px; }
  .verdict .bar, .problem .call:not(.offending) .aside:not(.planted) { display: none; }
  .filters label { flex-basis: 100px; }
  .counts { gap: 2px 16px; }
  .problem > summary { position: relative; }
  .report .problem > summary { display: block; padding-left: 26px; }
  .problem > summary::before { position: absolute; top: 16px; left: 12px; }
  .chart:not(.wide), .category { display: none; }
  .chart.wide { width: 40%; }
  :is(.result, .problem) > summary { gap: 8px; padding: 10px 12px; }
  :is(.result, .problem) > .detail { padding: 0 12px 16px; }
  .gist { display: block; margin: 0; }
  .conversation li, .facts { grid-template-columns: minmax(0, 1fr); gap: 0; }
  .conversation li > .speaker { padding: 0; }
  .facts dd + dt { margin-top: 8px; }
}
@media print {
  .filters, .report button { display: none; }
  .text.long { max-height: none; }
}
`;

export const REPORT_STYLESHEET = THEME + BASICS + OVERVIEW + LEAD + RESULTS;
