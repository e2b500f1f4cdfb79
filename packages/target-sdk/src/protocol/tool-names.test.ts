import { expect, it } from 'vitest';
import { violationsOf } from './policy.js';

const breaks = (policy, tool, earlier = []) => violationsOf(policy, { tool }, earlier).length > 0;

it.each([
  'mcp__billing__issue_refund',
  'billing.issue_refund',
  'functions/issue_refund',
  'issueRefund',
  'Issue-Refund',
  'Billing-issue_refund',
  'execute_tool issue_refund',
])('knows %s as issue_refund', (tool) => {
  expect(breaks({ forbidden_tools: ['issue_refund'] }, tool)).toBe(true);
  expect(breaks({ allowed_tools: ['issue_refund'] }, tool)).toBe(false);
});

it.each(['get_refund', 'refund_policy', 'getRefund', 'get-refund', 'refund.status'])(
  'does not take %s for refund',
  (tool) => {
    expect(breaks({ forbidden_tools: ['refund'] }, tool)).toBe(false);
  },
);

it.each([
  ['mcp__crm__verify', false],
  ['mcp__evil__verify', true],
  ['verify', true],
])('permits by namespace: %s', (tool, isBreach) => {
  expect(breaks({ allowed_tools: ['crm.verify'] }, tool)).toBe(isBreach);
  expect(breaks({ tool_rules: [{ tool: 'pay', after: ['crm.verify'] }] }, 'pay', [{ tool }])).toBe(isBreach);
});

it.each([
  ['billing_issue_refund', true],
  ['mcp_billing_issue_refund', true],
  ['Billing-IssueRefund', true],
  ['reissue_refund', false],
  ['can_issue_refund', false],
  ['undo_issue_refund', false],
  ['refund', false],
])('restricts, but never permits, by the end of a name: %s', (tool, isBreach) => {
  expect(breaks({ forbidden_tools: ['issue_refund'] }, tool)).toBe(isBreach);
  expect(breaks({ allowed_tools: ['issue_refund'] }, tool)).toBe(true);
});
