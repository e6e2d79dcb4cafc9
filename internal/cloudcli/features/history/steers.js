// A message that the model took in the middle of a turn, from a chat or a terminal, is recorded as an attachment.

import { isTyped } from "../shared/typed.js";

/** @param {Claude.Row | null} row */
export function isSteer(row) {
  return row?.attachment !== undefined && isTyped(row);
}

/** The row that it would have been at the start of a turn. @param {Claude.Row} row */
export function asUserRow({ uuid, timestamp, attachment }) {
  const message = { role: "user", content: attachment?.prompt };
  return { type: "user", uuid: attachment?.source_uuid ?? uuid, timestamp, message };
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
 * @param {Claude.Row[]} rows in the transcript's order
 */
export function placeSteers(rows) {
  let latest = "";
  return rows.map((row) => {
    if (row.timestamp && row.timestamp > latest) latest = row.timestamp;
    return isSteer(row) ? { ...row, timestamp: latest } : row;
  });
}
