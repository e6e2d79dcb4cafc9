// The tabs that show a chat. Upstream's listeners last for one run, and these for as long as the chat's process.

/** By socket, the sessions that it last subscribed to. @type {Map<Upstream.Socket, string[]>} */
const onShow = new Map();

/**
 * Upstream forgets a tab that opens an idle chat, so it would miss a prompt in a turn that another tab or a schedule starts.
 * @param {Upstream.Socket} socket @param {string[]} sessionIds
 */
export function noteOnShow(socket, sessionIds) {
  if (!onShow.has(socket)) socket.once("close", () => onShow.delete(socket));
  onShow.set(socket, sessionIds);
}

/** @param {string} sessionId */
export function tabsShowing(sessionId) {
  return [...onShow].flatMap(([socket, sessionIds]) => (sessionIds.includes(sessionId) ? [socket] : []));
}

export class Tabs {
  /** @type {Set<Upstream.Socket>} */
  #sockets = new Set();
  /** By key, the rows that stand for present state, which a tab that subscribes later needs too. @type {Map<string, object>} */
  standing = new Map();
  #sessionId;

  /** @param {string} sessionId */
  constructor(sessionId) {
    this.#sessionId = sessionId;
    for (const socket of tabsShowing(sessionId)) this.add(socket);
  }

  /** @param {Upstream.Socket} socket */
  add(socket) {
    this.#sockets.add(socket);
  }

  /** Adds a tab, and shows it the present state. @param {Upstream.Socket} socket */
  subscribe(socket) {
    this.add(socket);
    for (const frame of this.standing.values()) socket.send(JSON.stringify(frame));
  }

  /** @param {object} frame @param {Upstream.Socket} [except] */
  broadcast(frame, except) {
    const text = JSON.stringify(frame);
    for (const socket of this.#sockets) {
      if (!isOpen(socket)) this.#sockets.delete(socket);
      else if (socket !== except) socket.send(text);
    }
  }

  /**
   * The first of these that is still open, or else the newest tab. One that has moved on to another chat comes last.
   * @param {(Upstream.Socket | undefined)[]} preferred
   */
  pick(...preferred) {
    const open = [...preferred, ...[...this.#sockets].reverse()].filter(isOpen);
    return open.find((socket) => onShow.get(socket)?.includes(this.#sessionId) ?? true) ?? open[0];
  }
}

/** @param {Upstream.Socket} [socket] @returns {socket is Upstream.Socket} */
function isOpen(socket) {
  return socket != null && socket.readyState === socket.OPEN;
}
