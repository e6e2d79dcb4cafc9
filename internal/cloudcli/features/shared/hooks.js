// What hooks need to know of the guard around them.

/**
 * The first argument of a wrapping hook: upstream's function, with the names that the seam passes.
 * @template [Result=unknown]
 * @template [Scope=Upstream.Scope]
 * @typedef {((...args: unknown[]) => Result) & {scope: Scope}} Next
 */

/**
 * Marks an error as the hook's answer. Any other that a hook throws is logged, and upstream carries on.
 * @template {Error} E
 * @param {E} error
 * @returns {E}
 */
export function deliberate(error) {
  return Object.assign(error, { deliberate: true });
}
