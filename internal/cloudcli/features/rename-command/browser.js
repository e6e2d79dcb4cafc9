/**
 * Upstream takes the open session from the sidebar's list only when another is opened, so the header would keep the old name.
 * @param {boolean} outdated
 * @param {{summary?: string}} open
 * @param {{summary?: string}} listed
 */
export function needsRefresh(outdated, open, listed) {
  return outdated || Boolean(listed.summary && listed.summary !== open.summary);
}
