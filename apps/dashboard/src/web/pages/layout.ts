import { type Content, type Markup, markup } from '@gauntlet/core/html';

const NAVIGATION = markup`<a href="/">Agents</a><a href="/runs">Runs</a><form method="post" action="/logout"><button class="plain">Sign out</button></form>`;

const STALE = markup`<p class="stale" hidden>This page is no longer being updated. <a href="">Reload it</a>.</p>`;

/** The script keeps a live page up to date. It tells one row or section from another by its `data-key`. */
export function layout(title: string, content: Content, { signedIn = true, isLive = false } = {}): Markup {
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Gauntlet</title><link rel="stylesheet" href="/assets/style.css"></head>
<body><header class="top"><nav aria-label="Main"><a class="logo" href="/">Gauntlet</a>${signedIn && NAVIGATION}</nav></header>
${isLive && STALE}<main class="stack page"${isLive && markup` data-live`}>${content}</main>${signedIn && markup`<script src="/assets/script.js"></script>`}</body></html>`;
}

export const messagePage = (message: string): Markup =>
  layout('Not available', markup`<div class="card empty"><h1>${message}</h1><a href="/">Back to the agents</a></div>`, {
    signedIn: false,
  });
