// A message that the model took in the middle of a turn, from a chat or a terminal, is recorded as an attachment.

/** Task notices and other sessions' messages are queued in the same way, and are not the user speaking. @param {any} row */
export function isSteer(row) {
  const { type, commandMode, isMeta, origin } = row?.attachment ?? {};
  return type === "queued_command" && commandMode === "prompt" && !isMeta && (origin?.kind ?? "human") === "human";
}

/** The row that it would have been at the start of a turn. @param {any} row */
export function asUserRow({ uuid, timestamp, attachment }) {
  const message = { role: "user", content: attachment.prompt };
  return { type: "user", uuid: attachment.source_uuid ?? uuid, timestamp, message };
}

/**
 * A turn cannot be resumed from its middle, so a steer gets no anchor to edit or fork from.
 * @param {object} bubble @param {"pending" | "taken" | "late"} state
 */
export function asSteer(bubble, state) {
  return { ...bubble, transcriptAnchorId: undefined, kit: { type: "steer", state } };
}

/**
 * History is sorted by time, and a steer's is when it was typed, which can be long before the model read it.
 * @param {any[]} rows in the transcript's order
 */
export function placeSteers(rows) {
  let latest = "";
  return rows.map((row) => {
    if (row.timestamp > latest) latest = row.timestamp;
    return isSteer(row) ? { ...row, timestamp: latest } : row;
  });
}
