const LIFETIME_MS = 30_000;

/**
 * Remembers the answer for a set of paths for 30 seconds, or until a path is new to it.
 * Callers share one question in flight. If a question fails, the last answer stands.
 * @template T
 * @param {(paths: string[]) => Promise<T>} ask
 * @param {T} empty the answer until there is one
 * @param {(error: unknown) => void} report
 * @returns {(paths: string[]) => Promise<T>}
 */
export function cached(ask, empty, report) {
  let known = new Set();
  let askedAt = -Infinity;
  /** @type {Promise<T>} */
  let answer = Promise.resolve(empty);
  return (paths) => {
    const isFresh = Math.abs(Date.now() - askedAt) < LIFETIME_MS && paths.every((path) => known.has(path));
    if (!isFresh && paths.length > 0) {
      const previous = answer;
      known = new Set(paths);
      askedAt = Date.now();
      answer = ask(paths).catch((error) => {
        report(error);
        return previous;
      });
    }
    return answer;
  };
}
