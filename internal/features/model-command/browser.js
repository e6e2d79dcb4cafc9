/** @typedef {{sessionId: string, model: string | null} | null} Selection */

/** @type {((update: (selection: Selection) => Selection) => void) | undefined} */
let setSelection;

/** @param {typeof setSelection} setter of the open session's model and effort, as the composer shows and sends it */
export function connect(setter) {
  setSelection = setter;
}

/**
 * @param {boolean} skip
 * @param {{sessionId: string, kitChosen?: object}} frame
 */
export function follow(skip, { sessionId, kitChosen }) {
  if (kitChosen) setSelection?.((old) => (old?.sessionId === sessionId ? { ...old, ...kitChosen } : old));
  return skip;
}
