/** An alert as it is sent. Names stand between backticks, and the first line says what happened. */
export interface Message {
  lines: { text: string; link?: string }[];
  /** The run's page. */
  link?: string;
}

export interface Format {
  bodyOf(message: Message): object;
  /** The status that counts, where the answer's text overrules its own. */
  statusIn?(answer: string): number | undefined;
}

export const FORMAT_NAMES = ['Slack', 'Teams', 'Discord'] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];

const DISCORD_CHARS = 2000;
const SLACK_CHARS = 4000;
const SUPPRESS_EMBEDS = 4;

/** Whole lines are left off the end until it fits, so that no name or link is cut. */
function textOf({ lines, link }: Message, limit: number): string {
  const rows = lines.map((line) => (line.link ? `${line.text}\n${line.link}` : line.text));
  const upTo = (count: number): string =>
    `Gauntlet: ${[...rows.slice(0, count), count < rows.length && '…', link].filter(Boolean).join('\n')}`;
  let count = rows.length;
  while (count > 1 && upTo(count).length > limit) count--;
  return upTo(count);
}

const opening = (title: string, url: string): object => ({ type: 'Action.OpenUrl', title, url });

/** A TextBlock would read the underscores of a name as Markdown, and has no code. A TextRun is plain text. */
function cardOf({ lines, link }: Message): object {
  const blocks = lines.map((line, index) => ({
    type: 'RichTextBlock',
    inlines: [
      { type: 'TextRun', text: line.text.replace(/`([^`]*)`/g, '“$1”'), ...(index === 0 && { weight: 'Bolder' }) },
      ...(line.link
        ? [{ type: 'TextRun', text: ' Open', color: 'Accent', selectAction: opening('Open', line.link) }]
        : []),
    ],
  }));
  return {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    body: [{ type: 'TextBlock', text: 'Gauntlet', isSubtle: true, wrap: true }, ...blocks],
    ...(link && { actions: [opening('Open in Gauntlet', link)] }),
  };
}

export const FORMATS: Record<FormatName, Format> = {
  Slack: { bodyOf: (message) => ({ text: textOf(message, SLACK_CHARS) }) },
  Teams: {
    bodyOf: (message) => ({
      type: 'message',
      attachments: [
        { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content: cardOf(message) },
      ],
    }),
    // The older connectors answer 200 to a message that they could not post.
    statusIn: (answer) =>
      /delivery failed|returned HTTP error/i.test(answer)
        ? Number(/HTTP error ([45]\d\d)/.exec(answer)?.[1] ?? 502)
        : undefined,
  },
  Discord: {
    bodyOf: (message) => ({
      content: textOf(message, DISCORD_CHARS),
      allowed_mentions: { parse: [] },
      flags: SUPPRESS_EMBEDS,
    }),
  },
};

const TEAMS_HOST =
  /(^|\.)(webhook\.office(365)?\.(com|us)|outlook\.office(365)?\.com|logic\.azure\.(com|us)|api\.powerplatform\.com)$/;
const TEAMS_PATH = /\/webhookb2\/|\/IncomingWebhook\/|\/powerautomate\/|\/workflows\/[^/]+\/triggers\//i;
const DISCORD_HOST = /(^|\.)discord(app)?\.com$/;
const DISCORD_PATH = /\/api(\/v\d+)?\/webhooks\/\d+\/[^/]+\/?$/;

/** The user's choice, or else the service that the address shows. A relay often keeps the path. */
export function formatFor({ hostname, pathname }: URL, chosen: string | undefined): FormatName {
  const choice = FORMAT_NAMES.find((name) => name.toLowerCase() === chosen?.toLowerCase());
  if (choice) return choice;
  if (TEAMS_HOST.test(hostname) || TEAMS_PATH.test(pathname)) return 'Teams';
  // Discord takes Slack's format at the same address with /slack after it.
  const isDiscord = DISCORD_HOST.test(hostname) ? !/\/slack\/?$/.test(pathname) : DISCORD_PATH.test(pathname);
  return isDiscord ? 'Discord' : 'Slack';
}

/** Unless it is asked to wait, Discord reports no error for a message that it fails to save. */
export function addressFor(webhook: string): URL {
  const url = new URL(webhook);
  if (DISCORD_HOST.test(url.hostname)) url.searchParams.set('wait', 'true');
  return url;
}
