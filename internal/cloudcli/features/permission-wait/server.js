/**
 * Wraps waitForToolApproval, which reads a timeout of 0 as none.
 * @param {import("../shared/hooks.js").Next} next @param {string} requestId @param {object} options
 */
export function waitForAnswer(next, requestId, options) {
  const userSetLimit = Number(process.env.CLAUDE_TOOL_APPROVAL_TIMEOUT_MS) > 0;
  return next(requestId, userSetLimit ? options : { ...options, timeoutMs: 0 });
}
