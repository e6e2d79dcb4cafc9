/** @typedef {{sessionId: string, lastActivity: string}} Conversation */

// A running turn changes its session again and again, so changes are gathered for this long.
const gatherMs = 300;
const pageSize = 40;

let waiting = false;

/**
 * Reads the first page again, with no spinner, and keeps the older pages that the user has loaded.
 * @param {string} tab
 * @param {Upstream.Api} api
 * @param {(update: (old: Conversation[]) => Conversation[]) => void} setList
 * @param {(total: number) => void} setTotal
 */
export async function follow(tab, api, setList, setTotal) {
  if (tab !== "conversations" || waiting) return;
  waiting = true;
  await new Promise((resolve) => setTimeout(resolve, gatherMs));
  waiting = false;

  const response = await api.recentConversations({ limit: pageSize, offset: 0 }).catch(() => null);
  if (!response?.ok) return; // the list stays as it is, and the next change asks again
  /** @type {{conversations: Conversation[], total: number, hasMore: boolean}} */
  const { conversations, total, hasMore } = (await response.json()).data;
  setList((old) => (hasMore ? withOlder(conversations, old) : conversations));
  setTotal(total);
}

/**
 * @param {Conversation[]} newest
 * @param {Conversation[]} old
 */
function withOlder(newest, old) {
  const listed = new Set(newest.map(({ sessionId }) => sessionId));
  const until = Date.parse(newest[newest.length - 1].lastActivity);
  return [...newest, ...old.filter((row) => !listed.has(row.sessionId) && Date.parse(row.lastActivity) <= until)];
}
