// Archiving or deleting a row acts on the projects that its dialog listed, and on no others.

import { useRepository } from "./repository.js";

/** @type {{rowId: string, projectIds: string[]} | undefined} what the open dialog shows */
let told;

/**
 * @param {unknown} sentence upstream's count, which covers only the sessions loaded so far
 * @param {{projectId: string}} row
 * @param {Upstream.React} React
 * @param {Upstream.Api} api
 */
export function removalNote(sentence, row, React, api) {
  return React.createElement(RemovalNote, { sentence, row, React, api });
}

/** @param {{sentence: unknown, row: {projectId: string}, React: Upstream.React, api: Upstream.Api}} props */
function RemovalNote({ sentence, row, React, api }) {
  const h = React.createElement;
  const rowId = row.projectId;
  const projects = useRepository(React, api, row)?.projects;
  React.useLayoutEffect(() => {
    told = projects && { rowId, projectIds: projects.map(({ projectId }) => projectId) };
    return () => {
      told = undefined;
    };
  }, [rowId, projects]);
  if (!projects) return sentence;

  const lines = projects.map(({ projectId, path, conversations }) =>
    h("li", { key: projectId }, h("span", null, path), h("span", null, conversations)),
  );
  return h(
    "div",
    { className: "kit-removal" },
    h("p", null, "This covers every conversation, archived or not, in these folders:"),
    h("ul", null, lines),
    h("p", null, "The folders and their files stay on disk."),
  );
}

/**
 * @param {import("../shared/hooks.js").Next<Promise<Response>>} next
 * @param {string} rowId
 * @param {boolean} force
 */
export async function removeRow(next, rowId, force) {
  const others = told?.rowId === rowId ? told.projectIds.filter((id) => id !== rowId) : [];
  // The row's own project goes last, so that a failure leaves the row on show.
  for (const projectId of others) {
    const response = await next(projectId, force);
    if (!response.ok) return response;
  }
  return next(rowId, force);
}
