// The composer's menus open by themselves as one types, so they must not take a key that was meant for the message.

import { STOP_COMMAND } from "../turns/rows.js";

/**
 * @typedef {{name: string, type?: string}} Command
 * @typedef {KeyboardEvent & {target: HTMLTextAreaElement, nativeEvent: KeyboardEvent}} Key React's event
 *
 * @typedef {object} CommandMenu
 * @property {boolean} showCommandMenu
 * @property {Command[]} slashCommands
 * @property {Command[]} filteredCommands They lag behind the typing
 * @property {number} selectedCommandIndex
 * @property {string} commandQuery what they are filtered by
 * @property {(command: Command, index: number, isHover: boolean) => void} handleCommandSelect
 * @property {(event: Key) => boolean} handleCommandMenuKeyDown says whether it has taken the key
 */

/** Whether an arrow key chose the highlighted command. A pointer that rests over the menu highlights one too. */
let isChosen = false;

/** @param {Key} event */
function isSendKey({ key, ctrlKey, metaKey }) {
  return key === "Enter" && (ctrlKey || metaKey);
}

/** @param {CommandMenu} menu @param {boolean} sendByCtrlEnter @param {string} draft */
export function withCommandKeys(menu, sendByCtrlEnter, draft) {
  /**
   * Upstream runs its own commands at once and empties the box. Beside other text they are inserted, as a skill is.
   * @type {CommandMenu["handleCommandSelect"]}
   */
  const handleCommandSelect = (command, index, isHover) =>
    menu.handleCommandSelect(/^\s*(\/\S*)?\s*$/.test(draft) ? command : { ...command, type: "skill" }, index, isHover);

  /** @param {Key} event */
  function handleCommandMenuKeyDown(event) {
    const { key, target } = event;
    const wasChosen = isChosen;
    isChosen = menu.showCommandMenu && (key === "ArrowUp" || key === "ArrowDown");
    if (!menu.showCommandMenu || (key !== "Enter" && key !== "Tab")) return menu.handleCommandMenuKeyDown(event);
    if (isSendKey(event) || event.shiftKey || event.nativeEvent.isComposing) return false;

    const typed = /(?:^|\s)(\/\S*)$/.exec(target.value.slice(0, target.selectionStart))?.[1];
    const highlighted = menu.filteredCommands[Math.max(menu.selectedCommandIndex, 0)];
    // Inside a sentence it is more likely a path, which Enter leaves alone.
    const isMeant = key === "Tab" || typed === target.value.trim();
    const command = wasChosen || !typed ? highlighted : isMeant && completion(menu, typed, key === "Tab");
    if (!command || (key === "Enter" && !sendByCtrlEnter && command.name === typed)) return false;
    event.preventDefault();
    handleCommandSelect(command, 0, false);
    return true;
  }
  return { ...menu, handleCommandMenuKeyDown, handleCommandSelect };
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
