/**
 * Effects run from timers and promises, where an exception would end the server.
 * @template {Record<string, (...args: never[]) => unknown>} T
 * @param {T} effects
 */
export function logFaults(effects) {
  const guarded = Object.entries(effects).map(([name, effect]) => [
    name,
    (/** @type {never[]} */ ...args) => {
      try {
        return effect(...args);
      } catch (error) {
        console.error(`[kit] turns: ${name} failed:`, error);
      }
    },
  ]);
  return /** @type {T} */ (Object.fromEntries(guarded));
}
