/** @typedef {{sessionId: string, model: string | null} | null} Selection */

/** @type {((update: (selection: Selection) => Selection) => void) | undefined} */
let setSelection;

/** @param {typeof setSelection} setter of the open session's model, as the composer shows and sends it */
export function connect(setter) {
  setSelection = setter;
}

/**
 * @param {boolean} skip
 * @param {{sessionId: string, kitModel?: string}} frame
 */
export function follow(skip, { sessionId, kitModel }) {
  if (kitModel) setSelection?.((old) => (old?.sessionId === sessionId ? { ...old, model: kitModel } : old));
  return skip;
}
