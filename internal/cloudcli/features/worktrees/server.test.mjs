import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";

test("dotfiles in a home that is reached through a symlink gather no projects", async (t) => {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "worktrees ")));
  t.after(() => fs.rmSync(dir, { recursive: true }));
  fs.symlinkSync(dir, `${dir}/home`);
  const roots = { notes: dir, acme: `${dir}/acme` };
  const groups = {
    repositories: Object.values(roots).map((root) => ({ root, checkouts: [{ path: root, branch: "main" }] })),
    places: {
      [`${dir}/notes`]: { root: dir, checkout: dir, subfolder: "notes" },
      [roots.acme]: { root: roots.acme, checkout: roots.acme, subfolder: "" },
    },
  };
  fs.writeFileSync(`${dir}/cloudcli-worktrees`, `#!/bin/sh\necho '${JSON.stringify(groups)}'`, { mode: 0o700 });
  Object.assign(process.env, { HOME: `${dir}/home`, CLOUDCLI_KIT_BIN: dir });

  const { projectStore, sessionDetails } = await import("./server.js");
  const projects = Object.keys(roots).map((name) => ({ project_id: name, project_path: `${dir}/${name}` }));
  projectStore({ getProjectPaths: () => projects });
  const checkoutOf = async (projectId) => (await sessionDetails({ project: { projectId } })).checkout?.path;
  assert.equal(await checkoutOf("acme"), roots.acme);
  assert.equal(await checkoutOf("notes"), undefined);
});
