import { createContext, Script } from 'node:vm';
import { LIMITS } from './limits';
import { once } from './memo';

export class TookTooLong extends Error {
  constructor() {
    super(`matching took longer than the limit of ${LIMITS.matchMilliseconds} ms`);
  }
}

const runner = once(() => ({ script: new Script('work()'), context: createContext({}) }));

/** Runs a user's pattern or schema, and throws `TookTooLong` rather than hang. Only `vm` can interrupt a regular expression. */
export function withDeadline<Value>(work: () => Value): Value {
  const { script, context } = runner();
  context.work = work;
  try {
    return script.runInContext(context, { timeout: LIMITS.matchMilliseconds }) as Value;
  } catch (error) {
    throw (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new TookTooLong() : error;
  } finally {
    context.work = undefined;
  }
}
