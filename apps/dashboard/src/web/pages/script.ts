import { REPORT_SCRIPT } from '@gauntlet/core/html';
import { LIVE_SCRIPT } from './live-script.js';

export const SCRIPT = `${REPORT_SCRIPT}
${LIVE_SCRIPT}
`;
