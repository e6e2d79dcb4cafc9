// Gives the main pane a project that is one checkout: the open session's, or the one picked for a new
// conversation. Upstream then runs the session, reads files and asks git there, as for any project.

import { isUpsert } from "./broadcast.js";
import { useAnswer, useRepository } from "./repository.js";

/**
 * @typedef {import("./rows.js").Checkout} Checkout
 * @typedef {{id?: string, checkout?: Checkout}} Session
 * @typedef {Upstream.ShownProject & {checkout?: Checkout, row?: Upstream.ShownProject}} Project
 *
 * @typedef {object} PaneProps
 * @property {Project} selectedProject null when none is, and then there are no checkouts either
 * @property {Session | null} selectedSession
 * @property {unknown} newSessionTrigger
 * @property {WebSocket | null} ws
 * @property {(id: string, details: {project: Project}) => void} onSessionEstablished
 * @property {(project: Project) => void} onProjectSelect
 */

/** @type {Map<string | undefined, Checkout>} sessions begun in this tab, which show before the server names them */
const begun = new Map();
/** @type {Map<string, string>} from a checkout's id to that of the project it was picked in */
const draftOwners = new Map();
/** @type {{selectedId?: string, projectId?: string}} */
let shown = {};
/** @type {ReturnType<Upstream.React["createContext"]> | undefined} */
let context;

/** @param {Upstream.React} React */
export function paneContext(React) {
  context ??= React.createContext(null);
  return context;
}

/** @param {Session} session */
export function checkoutOf(session) {
  return session.checkout ?? begun.get(session.id);
}

/**
 * Keeps what is typed in the composer when another checkout is picked.
 * @param {string} projectId
 */
export function draftOwner(projectId) {
  return draftOwners.get(projectId) ?? projectId;
}

/**
 * The checkout on show, for parts of the page outside the pane.
 * @param {string | undefined} selectedId
 */
export function shownProjectId(selectedId) {
  return shown.selectedId === selectedId ? shown.projectId : selectedId;
}

/** @param {{pane: Upstream.Element<PaneProps>, React: Upstream.React, api: Upstream.Api}} props */
export function MainPane({ pane, React, api }) {
  const { selectedProject: project, selectedSession: session, newSessionTrigger, ws } = pane.props;
  const { onSessionEstablished, onProjectSelect } = pane.props;

  const repository = useRepository(React, api, session ? null : project, newSessionTrigger);
  const checkouts = repository?.checkouts ?? [];
  const [pickedPath, pick] = usePick(React, project?.projectId);
  const picked =
    checkouts.find(({ path }) => path === pickedPath) ??
    checkouts.find(({ path }) => path === project.path) ??
    checkouts[0];

  const current = useSessionCheckout(React, api, session?.id, ws);
  const checkout = session ? (current ?? checkoutOf(session)) : picked;
  const row = repository?.row;
  const selectedProject = React.useMemo(
    () => (project && checkout ? asProject(checkout, project, row) : project),
    [project, checkout?.projectId, checkout?.badge, row?.projectId],
  );
  React.useEffect(() => {
    shown = { selectedId: project?.projectId, projectId: selectedProject?.projectId };
  });

  /** @type {PaneProps["onSessionEstablished"]} */
  const fileUnderRow = (id, details) => {
    const { checkout, row } = details.project;
    if (checkout) begun.set(id, checkout);
    onSessionEstablished(id, { ...details, project: row ?? details.project });
  };
  /** @type {PaneProps["onProjectSelect"]} the Git tab's way to open a worktree */
  const openWorktree = (opened) => {
    pick(opened.projectId, opened.path);
    onProjectSelect(opened);
  };

  const choice = { checkouts, picked, onPick: (/** @type {Checkout} */ { path }) => pick(project.projectId, path) };
  const overrides = {
    selectedProject,
    onSessionEstablished: React.useCallback(fileUnderRow, [onSessionEstablished]),
    onProjectSelect: React.useCallback(openWorktree, [onProjectSelect]),
  };
  return React.createElement(paneContext(React).Provider, { value: choice }, React.cloneElement(pane, overrides));
}

/**
 * @param {Checkout} checkout
 * @param {Project} project the selected one
 * @param {Upstream.ShownProject} [row]
 */
function asProject(checkout, project, row) {
  const { projectId, path, badge } = checkout;
  const owner = row && row.projectId !== project.projectId ? row : project;
  draftOwners.set(projectId, owner.projectId);
  const displayName = badge ? `${owner.displayName} · ${badge}` : owner.displayName;
  return { ...project, projectId, path, fullPath: path, displayName, checkout, row: owner };
}

/**
 * Where the server says that the open session runs. Upstream's copy of a session is not updated when
 * Claude enters or leaves a worktree, and has no checkout if it was opened by its address or from a search.
 * @param {Upstream.React} React
 * @param {Upstream.Api} api
 * @param {string | undefined} sessionId
 * @param {WebSocket | null} socket
 * @returns {Checkout | undefined}
 */
function useSessionCheckout(React, api, sessionId, socket) {
  const [announcedPath, setAnnouncedPath] = React.useState(/** @type {string | undefined} */ (undefined));
  React.useEffect(() => {
    const listen = (/** @type {MessageEvent} */ { data }) => {
      const event = isUpsert(data) && JSON.parse(data);
      if (event && event.sessionId === sessionId) setAnnouncedPath(event.session?.checkout?.path);
    };
    socket?.addEventListener("message", listen);
    return () => {
      socket?.removeEventListener("message", listen);
      setAnnouncedPath(undefined);
    };
  }, [socket, sessionId]);

  const occasion = React.useMemo(() => ({}), [socket, announcedPath]);
  return useAnswer(React, sessionId, occasion, async (id) => {
    const response = await api.sessionDetails(id);
    return (await response.json()).data?.checkout;
  });
}

/**
 * The path last picked in a project. Like the draft, it outlives a reload.
 * @param {Upstream.React} React
 * @param {string | undefined} projectId
 * @returns {[string | null, (projectId: string, path: string) => void]}
 */
function usePick(React, projectId) {
  const [picks, setPicks] = React.useState(/** @type {Record<string, string>} */ ({}));
  const keyOf = (/** @type {string | undefined} */ id) => `kit-checkout:${id}`;
  // Read once, so that a pick in another tab does not move this one.
  const stored = React.useMemo(() => localStorage.getItem(keyOf(projectId)), [projectId]);
  /** @type {(id: string, path: string) => void} */
  const pick = (id, path) => {
    setPicks((earlier) => ({ ...earlier, [id]: path }));
    localStorage.setItem(keyOf(id), path);
  };
  return [picks[projectId ?? ""] ?? stored, pick];
}
