/**
 * @typedef {object} Repository
 * @property {Upstream.ShownProject} row the project that the sidebar shows
 * @property {import("./rows.js").Checkout[]} checkouts where a session can run
 * @property {{projectId: string, path: string, conversations?: number}[]} projects those that the row joins
 */

/**
 * What the server now says of a project's repository; until it has, what came with the project.
 * @param {Upstream.React} React
 * @param {Upstream.Api} api
 * @param {{projectId: string, repository?: Repository} | null} project
 * @param {unknown} [occasion] asks again when this changes
 * @returns {Repository | undefined}
 */
export function useRepository(React, api, project, occasion) {
  const current = useAnswer(React, project?.projectId, occasion, async (id) => {
    const response = await api.projectSessions(id, { limit: 1 });
    return (await response.json()).repository;
  });
  return current ?? project?.repository;
}

/**
 * The answer to a question about one id, and never an earlier id's.
 * @template T
 * @param {Upstream.React} React
 * @param {string | undefined} id
 * @param {unknown} occasion
 * @param {(id: string) => Promise<T>} ask
 * @returns {T | undefined}
 */
export function useAnswer(React, id, occasion, ask) {
  const [answer, setAnswer] = React.useState(/** @type {{id: string, value: T} | undefined} */ (undefined));
  React.useEffect(() => {
    let isWanted = true;
    // Upstream already shows that the server is away, and the next occasion asks again.
    if (id)
      ask(id).then(
        (value) => isWanted && setAnswer({ id, value }),
        () => {},
      );
    return () => {
      isWanted = false;
    };
  }, [id, occasion]);
  return id && answer?.id === id ? answer.value : undefined;
}
