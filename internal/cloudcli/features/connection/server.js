/**
 * Wraps the handling of every frame from a tab. A page cannot send or see the protocol's own pings.
 * @param {import("../shared/hooks.js").Next} next @param {Upstream.Socket} socket @param {Upstream.Request} data
 */
export function admit(next, socket, data) {
  return data.type === "kit.ping" ? socket.send('{"kind":"kit.pong"}') : next(socket, data);
}
