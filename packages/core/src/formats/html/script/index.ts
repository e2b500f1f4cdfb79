import { DETAILS } from './details.js';
import { NAVIGATION } from './navigation.js';
import { ROWS } from './rows.js';
import { SEARCH } from './search.js';

/** Filters, addresses, paging and copying. It runs after the markup, and leaves alone a page that has no report. */
export const REPORT_SCRIPT = `(() => {${DETAILS}
  const results = document.querySelector('.report #results');
  if (!results) return;
${SEARCH}${ROWS}${NAVIGATION}})();`;
