/** Stands for the address of a server that is spoken to through its standard input and output. */
export const STDIO = 'stdio:';

export const isMcpAddress = ({ href, pathname }: URL): boolean => href === STDIO || /\/mcp\/?$/.test(pathname);

/** The place, among all that a client receives, of what a server tells the model about itself. */
export const SERVER_INSTRUCTIONS = "server's instructions";
