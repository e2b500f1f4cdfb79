/** Added to a report's address, it opens that probe's result. Unlike a fragment, a query survives a sign-in. */
export const addressOf = (probeId: string): string => `?probe=${encodeURIComponent(probeId.toWellFormed())}`;
