export { addressOf } from './address.js';
export { severityBadge, statusBadge, tag, toneOf, verdictBadge } from './badges.js';
export { outcomeBar } from './breakdown.js';
export { type Content, type Markup, markup } from './markup.js';
export { renderHtml, reportBody } from './page.js';
export { resultDetail, resultRow } from './result.js';
export { REPORT_SCRIPT } from './script/index.js';
export { REPORT_STYLESHEET } from './stylesheet.js';
