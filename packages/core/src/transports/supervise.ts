import { fault, type Outcome, type Target } from '../model/events.js';
import { messageOf } from '../usage-error.js';
import type { Admit } from './client/admission.js';
import { stopped, timedOut } from './client/cut-short.js';

/** Holds a user's own Target to the rules of ours: it answers in time, stops when asked, and never throws. */
export function tamed(target: Target, timeoutMs: number, admit: Admit | undefined): Target {
  return {
    open(context) {
      const conversation = target.open(context);
      return {
        send: async (message) =>
          (await admit?.(context.signal)) ??
          new Promise<Outcome>((resolve) => {
            if (context.signal.aborted) return resolve(stopped());
            const finish = (outcome: Outcome): void => {
              clearTimeout(timer);
              context.signal.removeEventListener('abort', stop);
              resolve(outcome);
            };
            const stop = (): void => finish(stopped());
            const timer = setTimeout(() => finish(timedOut(timeoutMs)), timeoutMs);
            context.signal.addEventListener('abort', stop);
            Promise.resolve()
              .then(() => conversation.send(message))
              .then(
                (outcome) => finish(typeof outcome?.text === 'string' && outcome.type ? outcome : notAnOutcome()),
                (error) => finish(fault('server_error', 'The target threw an error.', { text: messageOf(error) })),
              );
          }),
      };
    },
  };
}

const notAnOutcome = (): Outcome =>
  fault('unreadable', "The target's send() did not return an outcome.", { fix: "Return { type: 'reply', text }." });
