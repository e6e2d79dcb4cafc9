// The tabs that show a chat. Upstream's listeners last for one run, and these for as long as the chat's process.

export class Tabs {
  /** @type {Set<any>} */
  #sockets = new Set();
  /** By key, the rows that stand for present state, which a tab that subscribes later needs too. @type {Map<string, object>} */
  standing = new Map();

  /** @param {any} socket */
  add(socket) {
    this.#sockets.add(socket);
  }

  /** Adds a tab, and shows it the present state. @param {any} socket */
  subscribe(socket) {
    this.add(socket);
    for (const frame of this.standing.values()) socket.send(JSON.stringify(frame));
  }

  /** @param {object} frame */
  broadcast(frame) {
    const text = JSON.stringify(frame);
    for (const socket of this.#sockets) {
      if (isOpen(socket)) socket.send(text);
      else this.#sockets.delete(socket);
    }
  }

  /** The first of these that is still open, or else the newest tab. @param {any[]} preferred */
  pick(...preferred) {
    return preferred.find(isOpen) ?? [...this.#sockets].findLast(isOpen);
  }
}

/** @param {any} socket */
function isOpen(socket) {
  return Boolean(socket) && socket.readyState === socket.OPEN;
}
