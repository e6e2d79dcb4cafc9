// The composer's menus open by themselves as one types, so they must not take a key that was meant for the message.

import { STOP_COMMAND } from "../turns/rows.js";

/**
 * @typedef {{name: string}} Command
 * @typedef {KeyboardEvent & {target: HTMLTextAreaElement, nativeEvent: KeyboardEvent}} Key React's event
 *
 * @typedef {object} CommandMenu
 * @property {boolean} showCommandMenu
 * @property {Command[]} slashCommands
 * @property {Command[]} filteredCommands They lag behind the typing
 * @property {string} commandQuery what they are filtered by
 * @property {() => void} resetCommandMenuState
 * @property {(command: Command, index: number, isHover: boolean) => void} handleCommandSelect
 * @property {(event: Key) => boolean} handleCommandMenuKeyDown says whether it has taken the key
 */

/** Whether an arrow key chose the highlighted command. A pointer that rests over the menu highlights one too. */
let isChosen = false;

/** @param {Key} event */
function isSendKey({ key, ctrlKey, metaKey }) {
  return key === "Enter" && (ctrlKey || metaKey);
}

/** @param {CommandMenu} menu @param {boolean} sendByCtrlEnter */
export function withCommandKeys(menu, sendByCtrlEnter) {
  /** @param {Key} event */
  function handleCommandMenuKeyDown(event) {
    const { key, target } = event;
    const wasChosen = isChosen;
    isChosen = menu.showCommandMenu && (key === "ArrowUp" || key === "ArrowDown");
    if (!menu.showCommandMenu || (key !== "Enter" && key !== "Tab")) return menu.handleCommandMenuKeyDown(event);
    if (isSendKey(event) || event.nativeEvent.isComposing) return false;

    const typed = /(?:^|\s)(\/\S*)$/.exec(target.value.slice(0, target.selectionStart))?.[1];
    if (wasChosen || !typed) return menu.handleCommandMenuKeyDown(event);
    const command = completion(menu, typed, key === "Tab");
    if (!command || (key === "Enter" && !sendByCtrlEnter && command.name === typed)) return false;
    event.preventDefault();
    menu.handleCommandSelect(command, 0, false);
    return true;
  }
  return { ...menu, handleCommandMenuKeyDown };
}

/**
 * The command that the text names or begins. Only Tab goes on to one that merely mentions it.
 * @param {CommandMenu} menu @param {string} typed @param {boolean} loosely
 */
function completion({ slashCommands, filteredCommands, commandQuery }, typed, loosely) {
  const named = slashCommands.find(({ name }) => name === typed);
  if (named || typed === STOP_COMMAND) return named;
  const begun = slashCommands.find(({ name }) => name.toLowerCase().startsWith(typed.toLowerCase()));
  return begun ?? (loosely && `/${commandQuery}` === typed ? filteredCommands[0] : undefined);
}

/** @param {{handleFileMentionsKeyDown: (event: Key) => boolean}} menu */
export function fileMenuKeys(menu) {
  return {
    ...menu,
    handleFileMentionsKeyDown: (/** @type {Key} */ event) => !isSendKey(event) && menu.handleFileMentionsKeyDown(event),
  };
}
