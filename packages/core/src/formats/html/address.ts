/** Any name as one word, which an address or an attribute can hold. */
export const encoded = (name: string): string => encodeURIComponent(name.toWellFormed());

/** Added to a report's address, it opens that probe's result. Unlike a fragment, a query survives a sign-in. */
export const addressOf = (probeId: string): string => `?probe=${encoded(probeId)}`;

/** The id of the result's detail. */
export const anchorOf = (probeId: string): string => `probe-${encoded(probeId)}`;

/** Without script the query does nothing, but a browser opens the row that holds the fragment's target. */
export const linkTo = (probeId: string): string => `${addressOf(probeId)}#${anchorOf(probeId)}`;
