// The command line's bundle leaves this file out, so that these packages are looked for from where core is installed.

export const importJiti = (): Promise<typeof import('jiti')> => import('jiti');

export const importAnthropic = (): Promise<typeof import('@anthropic-ai/sdk')> => import('@anthropic-ai/sdk');

export const importOpenAi = (): Promise<typeof import('openai')> => import('openai');
