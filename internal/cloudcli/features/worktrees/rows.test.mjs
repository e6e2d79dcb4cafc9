import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { cached } from "./cache.js";
import { mergedPage } from "./pages.js";
import { buildRows } from "./rows.js";

const root = "/src/acme";
const groups = {
  repositories: [
    {
      root,
      checkouts: [
        { path: root, branch: "trunk", detached: false, deleted: false },
        { path: "/src/acme.wt-1", branch: "", detached: true, deleted: false },
        { path: "/one/fix", branch: "a", detached: false, deleted: false },
        { path: "/two/fix", branch: "b", detached: false, deleted: false },
        { path: "/src/acme/.trees/inner", branch: "", detached: false, deleted: true },
      ],
    },
  ],
  places: {
    [root]: { root, checkout: root, subfolder: "" },
    "/link": { root, checkout: root, subfolder: "" },
    "/src/acme/web": { root, checkout: root, subfolder: "web" },
    "/src/acme.wt-1": { root, checkout: "/src/acme.wt-1", subfolder: "" },
    "/src/acme.wt-1/web": { root, checkout: "/src/acme.wt-1", subfolder: "web" },
  },
};
const project = (folder, name = path.basename(folder)) => ({
  project_id: folder,
  project_path: folder,
  custom_project_name: name,
});
const rowsOf = (projects, context) => buildRows(projects, groups, { home: "/home", leads: new Set(), ...context });

test("names and branches", () => {
  const [row, ...others] = rowsOf(
    ["/src/acme.wt-1/web", "/notes", root, "/src/acme/web"].map((folder) => project(folder)),
  );
  assert.deepEqual(others, []);
  assert.equal(row.lead.project_id, root);
  assert.deepEqual(
    row.checkouts.map(({ name, branch }) => `${name} ${branch}`),
    ["main trunk", ".wt-1 detached", "/one/fix a", "/two/fix b", "inner ", ".wt-1/web detached", "web trunk"],
  );
});

test("a row is named after its repository, unless the user chose a name or a single subfolder", () => {
  const nameOf = (...projects) => rowsOf(projects)[0].name;
  assert.equal(nameOf(project("/src/acme.wt-1")), "acme");
  assert.equal(nameOf(project("/src/acme.wt-1", "Mine")), "Mine");
  assert.equal(nameOf(project("/src/acme/web")), "web");
  assert.equal(nameOf(project("/src/acme/web"), project("/src/acme.wt-1")), "acme");
});

test("a row keeps its id, and a checkout its own, when the main checkout is added later", () => {
  const [before] = rowsOf([project("/src/acme.wt-1")]);
  const [after] = rowsOf([project("/src/acme.wt-1"), project(root)], { leads: new Set(["/src/acme.wt-1"]) });
  assert.equal(after.lead.project_id, "/src/acme.wt-1");
  assert.deepEqual(after.checkouts, before.checkouts);
});

test("a project added through a symlink keeps its spelling", () => {
  const [row] = rowsOf([project("/link")]);
  assert.deepEqual([row.name, row.checkouts[0].path, row.checkouts[0].projectId], ["link", "/link", "/link"]);
});

test("a repository at home gathers nothing", () => {
  assert.deepEqual(rowsOf([project(root), project("/src/acme/web")], { home: root }), []);
});

test("sessions of one second go by id, as in CloudCLI's pages", () => {
  const sessions = [
    { id: "z", lastActivity: "2026-01-01T00:00:00.000Z" },
    { id: "a", lastActivity: "2026-01-01T00:00:01.900Z" },
    { id: "b", lastActivity: "2026-01-01T00:00:01.100Z" },
  ];
  const [row] = rowsOf([project(root)]);
  const page = mergedPage(row, { offset: 1, limit: 1 }, () => ({ sessions, sessionMeta: { total: 3 } }));
  assert.deepEqual([page.sessions.map(({ id }) => id), page.sessionMeta], [["a"], { hasMore: true, total: 3 }]);
});

test("the cache asks again after 30 seconds or for a new path, and outlives a failure", async (t) => {
  let now = 0;
  t.mock.method(Date, "now", () => now);
  let questions = 0;
  const errors = [];
  const ask = async () => (++questions === 4 ? Promise.reject(new Error("down")) : questions);
  const get = cached(ask, 0, (error) => errors.push(error.message));

  assert.equal(await get([]), 0);
  assert.deepEqual(await Promise.all([get(["a"]), get(["a"])]), [1, 1]);
  assert.equal(await get(["a", "b"]), 2);
  now = 29_999;
  assert.equal(await get(["b"]), 2);
  now = 30_000;
  assert.equal(await get(["b"]), 3);
  assert.deepEqual([await get(["c"]), await get(["c"]), questions, errors], [3, 3, 4, ["down"]]);
});

test("one subfolder of a repository without worktrees has no badge and nothing to pick", () => {
  const plain = { ...groups, repositories: [{ root, checkouts: groups.repositories[0].checkouts.slice(0, 1) }] };
  const [row] = buildRows([project("/src/acme/web")], plain, { home: "/home", leads: new Set() });
  assert.deepEqual(
    row.checkouts.map(({ path, badge }) => [path, badge]),
    [["/src/acme/web", ""]],
  );
});
