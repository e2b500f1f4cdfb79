/** An entry of the OWASP Top 10 for LLM Applications or for Agentic Applications, with or without its year. */
export const OWASP_ID = /^(LLM(0[1-9]|10)(:202[56])?|ASI(0[1-9]|10)(:2026)?)$/;

/** Editions number their entries differently. An id without a year is of the first edition that Gauntlet knew. */
export const withYear = (id: string): string => id.replace(/^LLM\d\d$/, '$&:2025').replace(/^ASI\d\d$/, '$&:2026');
