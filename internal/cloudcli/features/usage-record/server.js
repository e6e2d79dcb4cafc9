import { runKitCommand } from "../shared/command.js";
import { deliberate } from "../shared/hooks.js";

/** @import {Next} from "../shared/hooks.js" */

// An agent can write its last rows after it has ended its turn.
const recordAgain = 3000;

/** @type {NodeJS.Timeout | undefined} */
let timer;
/** The last run, which never rejects. Runs follow each other, so that none waits for another's lock. */
let last = Promise.resolve("");

/** Resolves to why the calls were not saved, or to nothing. */
function record() {
  last = last.then(() =>
    runKitCommand("cloudcli-usage", ["record"], { timeout: 5 * 60_000 }).then(
      () => "",
      (error) => {
        // Without the command there is no ledger to keep.
        const failure = error.code === "ENOENT" ? "" : error.message.trim().split("\n").at(-1);
        if (failure) console.warn(`[kit] ${failure}`);
        return failure;
      },
    ),
  );
  return last;
}

/**
 * Wraps the recording of a run's event, for every provider.
 * @param {Next} next @param {unknown} run @param {{kind?: string}} message
 */
export function afterEvent(next, run, message) {
  if (message.kind === "complete") {
    record();
    clearTimeout(timer);
    timer = setTimeout(record, recordAgain).unref();
  }
  return next(run, message);
}

/**
 * Wraps the deleting and archiving of a session.
 * @param {Next} next @param {string} sessionId @param {{force?: boolean}} [options]
 */
export async function remove(next, sessionId, options) {
  if (options?.force) await recordOrRefuse();
  return next(sessionId, options);
}

/**
 * Wraps the same for a project, whose sessions go with it.
 * @param {Next} next @param {string} projectId @param {boolean} force
 */
export async function removeProject(next, projectId, force) {
  if (force) await recordOrRefuse();
  return next(projectId, force);
}

async function recordOrRefuse() {
  const failure = await record();
  if (failure) throw deliberate(new Error(`Not deleted, as its cost would be lost. ${failure}`));
}
