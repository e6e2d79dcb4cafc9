// What a seam calls: a feature's hooks, guarded so that a fault in one leaves upstream's behaviour.

/** @typedef {(...args: any[]) => any} Hook */

/**
 * @param {string} id
 * @param {Record<string, any>} module
 * @param {() => boolean} isActive
 * @returns {Record<string, Hook>}
 */
export function guard(id, module, isActive) {
  /** @type {Set<string>} */
  const reported = new Set();

  /**
   * @param {string} name
   * @param {unknown} error
   */
  function report(name, error) {
    // A hook can run on every frame or render, so each fault is logged once.
    const fault = `${name}: ${error}`;
    if (reported.has(fault) || reported.size > 100) return;
    reported.add(fault);
    console.error(`[kit] ${id}.${name} failed, so CloudCLI's own behaviour stands:`, error);
  }

  /**
   * @param {string} name
   * @returns {Hook}
   */
  function filter(name) {
    return (value, ...rest) => {
      if (!isActive()) return value;
      return attempt(
        () => module[name](value, ...rest),
        (error) => {
          report(name, error);
          return value;
        },
      );
    };
  }

  /**
   * @param {string} name
   * @param {Hook} upstream
   * @param {() => object} [scope]
   * @returns {Hook}
   */
  function around(name, upstream, scope) {
    /** @this {unknown} */
    return function (...args) {
      if (!isActive()) return upstream.apply(this, args);

      let outcome = () => upstream.apply(this, args);
      /** @type {unknown} */
      let upstreamError;
      /** @type {Hook} */
      const next = (...nextArgs) => {
        /** @param {unknown} error */
        const fail = (error) => {
          upstreamError = error;
          outcome = () => {
            throw error;
          };
          return outcome();
        };
        const result = attempt(() => upstream.apply(this, nextArgs), fail);
        outcome = () => result;
        return result;
      };

      return attempt(
        () => module[name](Object.assign(next, { scope: { self: this, ...scope?.() } }), ...args),
        (error) => {
          if (error === upstreamError) throw error;
          report(name, error);
          return outcome();
        },
      );
    };
  }

  return { ...Object.fromEntries(Object.keys(module).map((name) => [name, filter(name)])), around };
}

/**
 * Runs action, and recovers whether it throws now or rejects later. A deliberate error passes.
 * @param {() => unknown} action
 * @param {(error: unknown) => unknown} recover
 */
function attempt(action, recover) {
  /** @param {any} error */
  const caught = (error) => {
    if (error?.deliberate) throw error;
    return recover(error);
  };
  let result;
  try {
    result = action();
  } catch (error) {
    return caught(error);
  }
  return result instanceof Promise ? result.catch(caught) : result;
}

/** Where the running server lists its halves. The service worker leaves /api/ alone. */
export const announcementPath = "/api/kit/features";
