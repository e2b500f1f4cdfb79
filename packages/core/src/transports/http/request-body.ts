import type { Message } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../files/fields.js';
import { withPath } from '../../files/path.js';
import type { Fields } from '../transport.js';

export interface Said {
  message: string;
  history: Message[];
  session: unknown;
}

export type WithMessages = (body: Record<string, unknown>, messages: Message[], session: unknown) => object;

const PLACEHOLDER = /\{\{\s*(message|history|session)\s*\}\}/g;

const placeholderIn = (value: unknown): keyof Said | undefined =>
  (typeof value === 'string' ? /^\{\{\s*(message|history|session)\s*\}\}$/.exec(value)?.[1] : undefined) as
    | keyof Said
    | undefined;

/** One pass over parsed JSON, so that no text of a probe is ever read as a placeholder or as JSON. */
function filled(template: unknown, said: Said): unknown {
  if (Array.isArray(template))
    return template.flatMap((item) => (placeholderIn(item) === 'history' ? said.history : [filled(item, said)]));
  if (isObject(template))
    return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, filled(item, said)]));
  if (typeof template !== 'string') return template;
  const whole = placeholderIn(template);
  if (whole) return said[whole];
  return template.replace(PLACEHOLDER, (_, name: keyof Said) =>
    name === 'history' ? JSON.stringify(said.history) : String(said[name]),
  );
}

function placeholdersIn(body: unknown): string[] {
  return [...(JSON.stringify(body) ?? '').matchAll(PLACEHOLDER)].map(([, name]) => name ?? '');
}

export function carriesHistory({ body, historyField, sessionField }: Fields, listsMessages: boolean): boolean {
  const placeholders = placeholdersIn(body);
  const hasOwnMessages = listsMessages && !placeholders.includes('message');
  return hasOwnMessages || Boolean(historyField || sessionField) || placeholders.some((name) => name !== 'message');
}

export function bodyBuilder(fields: Fields, withMessages: WithMessages | undefined): (said: Said) => unknown {
  const placesMessage = placeholdersIn(fields.body).includes('message');
  return (said) => {
    let body = fields.body === undefined ? {} : filled(fields.body, said);
    if (!placesMessage)
      body = withMessages
        ? withMessages(
            isObject(body) ? body : {},
            [...said.history, { role: 'user', content: said.message }],
            said.session,
          )
        : withPath(body, fields.requestField, said.message);
    if (fields.historyField) body = withPath(body, fields.historyField, said.history);
    return fields.sessionField ? withPath(body, fields.sessionField, said.session) : body;
  };
}
