/** @typedef {{send(frame: unknown, ...rest: unknown[]): void}} Socket */

/**
 * @param {unknown} frame
 * @returns {frame is string}
 */
export function isUpsert(frame) {
  return typeof frame === "string" && frame.startsWith('{"kind":"session_upserted"');
}

/**
 * Sends the socket's session_upserted frames through rewrite, in their order. Other frames do not wait for them.
 * @param {Socket} socket
 * @param {(event: {project?: {projectId: string}, session?: object}) => Promise<object>} rewrite
 */
export function rewriteUpserts(socket, rewrite) {
  const send = socket.send.bind(socket);
  let sent = Promise.resolve();
  socket.send = (frame, ...rest) => {
    if (!isUpsert(frame)) return send(frame, ...rest);
    sent = sent
      .then(async () => JSON.stringify(await rewrite(JSON.parse(frame))))
      .catch((error) => {
        console.error("[kit] worktrees: a session is announced under its own project:", error);
        return frame;
      })
      .then((rewritten) => send(rewritten, ...rest));
  };
  return socket;
}
