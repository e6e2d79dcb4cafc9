// The messages on their way to the model, in the order sent, and how far each has come.

/**
 * A message is `new`, then `preparing` while its settings are applied, `pushed` once it is
 * written to the CLI, `queued` once the CLI has it, and `taken` once the model has.
 * @typedef {'new' | 'preparing' | 'pushed' | 'queued' | 'taken'} Stage
 */

/** @template {{id: string}} M */
export class Outbox {
  /** @type {Map<string, {message: M, stage: Stage}>} */
  #entries = new Map();

  get empty() {
    return this.#entries.size === 0;
  }

  /** Whether the CLI has been given a message that is not yet accounted for. */
  get inFlight() {
    return this.#at("pushed", "queued", "taken").length > 0;
  }

  get anyTaken() {
    return this.#at("taken").length > 0;
  }

  /** The first that the CLI has not been given. */
  get next() {
    return this.#at("new", "preparing").at(0);
  }

  /** @param {M} message */
  add(message) {
    this.#entries.set(message.id, { message, stage: "new" });
  }

  /** Returns the message, if it is still here. @param {string} id @param {Stage} stage */
  move(id, stage) {
    const entry = this.#entries.get(id);
    if (entry) entry.stage = stage;
    return entry?.message;
  }

  /** Removes and returns a message, unless the model has it. @param {string} id */
  cancel(id) {
    const entry = this.#entries.get(id);
    if (!entry || entry.stage === "taken") return undefined;
    this.#entries.delete(id);
    return entry.message;
  }

  removeTaken() {
    return this.#remove(this.#at("taken"));
  }

  removeAll() {
    return this.#remove([...this.#entries.values()]);
  }

  /** @param {Stage[]} stages */
  #at(...stages) {
    return [...this.#entries.values()].filter(({ stage }) => stages.includes(stage));
  }

  /** @param {{message: M}[]} entries */
  #remove(entries) {
    for (const { message } of entries) this.#entries.delete(message.id);
    return entries.map(({ message }) => message);
  }
}
