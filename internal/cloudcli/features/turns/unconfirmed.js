// The CLI writes a message down a moment after taking it, and says that it has taken it a moment
// later too. So for a process that is cut short, only its transcript knows what became of a message.

/** @template {{id: string, text: string}} M */
export class Unconfirmed {
  /** What the process has taken, with the uuid of the row that should hold it. @type {Map<M, string>} */
  #taken = new Map();
  /** What it may have taken, in the order sent. @type {M[]} */
  #inDoubt = [];

  /** @param {M[]} messages Those that start a turn together become one row, under the last one's id. */
  taken(messages) {
    for (const message of messages) {
      if (!isCommand(message)) this.#taken.set(message, messages[messages.length - 1].id);
    }
  }

  /** @param {M[]} messages */
  inDoubt(messages) {
    this.#inDoubt = messages;
  }

  /** Drops and returns those that no row will hold. @param {string[]} ids */
  forget(ids) {
    const messages = [...this.#taken.keys()].filter(({ id }) => ids.includes(id));
    for (const message of messages) this.#taken.delete(message);
    return messages;
  }

  /** Drops and returns what was taken so far: it is safe, or in another transcript, as after /clear. */
  forgetTaken() {
    const taken = [...this.#taken.keys()];
    this.#taken.clear();
    return taken;
  }

  /** @param {string[] | null} rows the transcript's, or null if they cannot be known */
  compare(rows) {
    // The id is a row's uuid or a steer's source_uuid. A Stop's row lists those that it has dropped.
    const rowOf = (/** @type {string} */ id) => rows?.find((row) => row.includes(`uuid":"${id}"`));
    // One that was joined to a later message is in that one's row.
    const found = this.#inDoubt.filter(({ id, text }, index) => {
      const asSaved = JSON.stringify(text.trim()).slice(1, -1);
      return rowOf(id) || this.#inDoubt.slice(index + 1).some((later) => rowOf(later.id)?.includes(asSaved));
    });
    return {
      found,
      neverTaken: this.#inDoubt.filter((message) => !found.includes(message)),
      lost: rows ? [...this.#taken].filter(([, id]) => !rowOf(id)).map(([message]) => message) : [],
    };
  }
}

/** A command may leave no row. A path is no command. @param {{text: string}} message */
export function isCommand({ text }) {
  return /^\/[^\s/]+(\s|$)/.test(text);
}
