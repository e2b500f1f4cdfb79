import { AsyncLocalStorage } from 'node:async_hooks';
import { type Handoff, Runner, type Tool } from '@openai/agents';
import { reachableFrom, type SdkAgent } from './graph.js';
import { guardHandoff, guardTool } from './guards.js';
import type { Ledger } from './ledger.js';
import { type RunOptions, runReviewed } from './review.js';

// An agent that is used as a tool, or run by one, is held in a closure, so no copy of the outer agent can guard its
// tools. Three public methods of the SDK's classes are wrapped instead. Outside a Gauntlet run they only pass through.
// The SDK's hooks only watch, and its tool guardrails must be set on each function tool, which a closure hides too.

type Method = (...args: unknown[]) => Promise<unknown>;
type Around<Self> = (original: Method, self: Self, args: unknown[], ledger: Ledger) => Promise<unknown>;

const current = new AsyncLocalStorage<Ledger>();
const wrappers = new WeakSet<Method>();

/** Wraps the method in every class of `instance` that defines it, once. */
function wrap<Self extends object>(instance: Self, name: keyof Self, around: Around<Self>): void {
  for (let owner = Object.getPrototypeOf(instance); owner; owner = Object.getPrototypeOf(owner)) {
    if (!Object.hasOwn(owner, name) || wrappers.has(owner[name])) continue;
    owner[name] = new Proxy<Method>(owner[name], {
      apply(method, self, args) {
        const ledger = current.getStore();
        return ledger ? around(method.bind(self), self, args, ledger) : Reflect.apply(method, self, args);
      },
    });
    wrappers.add(owner[name]);
  }
}

const withGuardedTools: Around<SdkAgent> = async (getAllTools, _, args, ledger) =>
  ((await getAllTools(...args)) as Tool[]).map((tool) => guardTool(tool, ledger));

const withGuardedHandoffs: Around<SdkAgent> = async (getEnabledHandoffs, agent, args, ledger) =>
  ((await getEnabledHandoffs(...args)) as Handoff[]).map((handoff) => guardHandoff(handoff, agent, ledger));

// A nested agent gets a `Runner` of its own, and no hook tells of a call to an unknown tool.
const withReview: Around<Runner> = (run, { config }, [agent, input, options = {}], ledger) =>
  runReviewed(
    (added) => run(agent, input, { ...(options as RunOptions), ...added }),
    options as RunOptions,
    config,
    ledger,
  );

/** Runs `body`, in which the calls of every agent of the SDK go through `ledger`. */
export function intercept(first: SdkAgent, ledger: Ledger, body: () => Promise<string>): Promise<string> {
  wrap(new Runner(), 'run', withReview);
  for (const agent of reachableFrom(first)) {
    wrap(agent, 'getAllTools', withGuardedTools);
    wrap(agent, 'getEnabledHandoffs', withGuardedHandoffs);
  }
  return current.run(ledger, body);
}
