/** Apart from the platforms' table, so that a plain run can check it without loading that. */
export const FLOWISE_PATH = /\/api\/v1\/prediction\/[^/]+\/?$/;
