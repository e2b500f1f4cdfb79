import type { ModelRequest } from './dialects/dialect.js';

/** Finished steps are remembered this long, to notice a prompt that repeats them and a request that comes late. */
const RECENT_STEPS = 32;

/** A step as the gateway can know it again. */
export interface Sender {
  message: string;
  /** What the same user said before, in this conversation. */
  earlier: readonly string[];
  /** The ids of the responses that it got. */
  responses: ReadonlySet<string>;
  /** It has a tool call under way, which may be a sub-agent. */
  awaitsTool(): boolean;
}

export interface Attribution<Step extends Sender> {
  /** Waits until the step can be told from all that are under way. */
  enter(step: Step): Promise<void>;
  /** True if a request came meanwhile that may have been this step's, or another's. */
  leave(step: Step): boolean;
  /** The step that caused the request or, where that is not certain, all that may have. */
  senderOf(request: ModelRequest): { sender: Step } | { suspects: Step[] };
}

/** Only such a message can be trusted to reach the model as it was sent, and not to stand in a prompt by chance. */
const isRecognisable = (message: string): boolean => /^[^\p{C}]{16,1500}$/u.test(message.replaceAll('\n', ' '));

const overlap = (a: Sender, b: Sender): boolean =>
  [b.message, ...b.earlier].some((said) => said.includes(a.message)) ||
  [a.message, ...a.earlier].some((said) => said.includes(b.message));

/**
 * Puts each model request with the step that caused it. Steps run side by side as long as every request holds exactly
 * one step's message. After the first that does not, they run one at a time, and those in doubt are played again.
 */
export function createAttribution<Step extends Sender>(isSerial = false): Attribution<Step> {
  const underWay = new Set<Step>();
  const inDoubt = new WeakSet<Step>();
  const waiting: { step: Step; start(): void }[] = [];
  const recent: Step[] = [];
  /** Steps that a request held or was put with, and steps during which one seemed to come late. */
  const [heard, overtaken] = [new WeakSet<Step>(), new WeakSet<Step>()];
  /** Messages that no request held, though requests came: the agent escapes, cuts or rewords them. */
  const altered = new Set<string>();

  const mayStart = (step: Step): boolean =>
    underWay.size === 0 ||
    (!isSerial &&
      isRecognisable(step.message) &&
      [...underWay].every((other) => isRecognisable(other.message) && !overlap(step, other)));

  function startNext(): void {
    for (let first = waiting[0]; first && mayStart(first.step); first = waiting[0]) {
      underWay.add(first.step);
      waiting.shift()?.start();
    }
  }

  return {
    enter: (step) =>
      new Promise((start) => {
        waiting.push({ step, start });
        startNext();
      }),
    leave(step) {
      underWay.delete(step);
      if (recent.push(step) > RECENT_STEPS) recent.shift();
      startNext();
      if (heard.has(step) || !(inDoubt.has(step) || overtaken.has(step))) return inDoubt.has(step);
      altered.add(step.message);
      return true;
    },
    senderOf({ slots, follows }) {
      const isIn = ({ message, responses }: Step): boolean =>
        (follows !== undefined && responses.has(follows)) ||
        (isRecognisable(message) && slots.some(({ text }) => text.includes(message)));
      const steps = [...underWay];
      const named = steps.filter(isIn);
      for (const step of named) heard.add(step);
      const [only] = steps.length === 1 ? steps : named.length === 1 ? named : [];
      const isOwn = ({ message }: Step): boolean =>
        only !== undefined && [only.message, ...only.earlier].some((said) => said.includes(message));
      const foreign = recent.filter((step) => !isOwn(step) && isIn(step));
      // The agent carries words from one conversation into another, so a message no longer shows whose request it is.
      if (foreign.length > 0 || named.length > 1) isSerial = true;

      if (only && steps.length === 1) {
        const wouldShow = isRecognisable(only.message) && !altered.has(only.message) && !only.awaitsTool();
        const isLate = foreign.length > 0 && named.length === 0 && wouldShow;
        (isLate ? overtaken : heard).add(only);
        return isLate ? { suspects: [only, ...foreign] } : { sender: only };
      }
      if (only && foreign.length === 0) return { sender: only };
      if (steps.length > 0) isSerial = true;
      for (const step of steps) inDoubt.add(step);
      return { suspects: [...steps, ...foreign] };
    },
  };
}
