import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test, { after } from "node:test";

import { checkReadable, locate } from "./files.js";

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "links ")));
after(() => fs.rmSync(dir, { recursive: true }));
const root = `${dir}/project`;
fs.mkdirSync(root);
fs.writeFileSync(`${root}/README.md`, "inside");
fs.writeFileSync(`${dir}/README.md`, "outside");

const file = (name) => ({ type: "file", path: `${root}/${name}` });
const folder = (name, ...children) => ({ type: "directory", path: `${root}/${name}`, children });
const tree = async () => [
  folder("a", folder("a/b", file("a/b/util.go")), file("a/README.md")),
  folder("z", file("z/util.go")),
];

test("which file a reference means", async () => {
  for (const [reference, want] of [
    ["./README.md", `${root}/README.md`],
    ["./util.go", `${root}/z/util.go`],
    ["b/util.go", `${root}/a/b/util.go`],
    ["other/util.go", `${root}/other/util.go`],
    [`${root}/util.go`, `${root}/util.go`],
    ["/absent/README.md", "/absent/README.md"],
    ["../README.md", `${dir}/README.md`],
  ]) {
    assert.equal(await locate(reference, root, tree), want);
  }
});

test("a project that is too large to list still opens exact paths", async () => {
  const tooLarge = () => Promise.reject(new Error("too large"));
  assert.equal(await locate("README.md", root, tooLarge), `${root}/README.md`);
  assert.equal(await locate("util.go", root, tooLarge), `${root}/util.go`);
});

test("a real path belongs to a project registered through a symlink", async () => {
  fs.symlinkSync(root, `${dir}/link`);
  assert.equal(await locate(`${root}/README.md`, `${dir}/link`, tree), `${dir}/link/README.md`);
});

const sizeOf = async (name, isStreamed = false) => fs.statSync(await checkReadable(name, root, { isStreamed })).size;

test("what is refused, and why", async () => {
  fs.symlinkSync("/dev/null", `${root}/innocent.txt`);
  fs.symlinkSync("loop", `${dir}/loop`);
  execFileSync("mkfifo", [`${dir}/pipe`]);
  for (const [name, status, message] of [
    [`${root}/innocent.txt`, 403, /under \/dev/],
    [`${dir}/pipe`, 403, /not a regular file/],
    [dir, 400, /folder/],
    [`${dir}/absent`, 404, /no such file/],
    [`${dir}/loop`, 400, /ELOOP/],
  ]) {
    await assert.rejects(sizeOf(name), { status, message });
  }
});

test("/proc is refused even from a project at /", { skip: process.platform !== "linux" }, async () => {
  await assert.rejects(checkReadable("/proc/version", "/", { isStreamed: false }), { status: 403 });
});

test("the size limit", async () => {
  const limit = 16 * 2 ** 20;
  fs.writeFileSync(`${dir}/big`, "");
  fs.truncateSync(`${dir}/big`, limit);
  assert.equal(await sizeOf(`${dir}/big`), limit);
  fs.truncateSync(`${dir}/big`, limit + 1);
  await assert.rejects(sizeOf(`${dir}/big`), { status: 413 });
  assert.equal(await sizeOf(`${dir}/big`, true), limit + 1);

  fs.symlinkSync(`${dir}/big`, `${root}/linked.log`);
  await assert.rejects(sizeOf(`${root}/linked.log`), { status: 413 });
  fs.renameSync(`${dir}/big`, `${root}/big`);
  assert.equal(await sizeOf(`${root}/big`), limit + 1);
});
