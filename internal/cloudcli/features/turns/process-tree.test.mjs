import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { pidNamespace } from "./process-table.js";
import { killOrphans, ProcessTree } from "./process-tree.js";

/** Runs a script that prints a line once it is ready, and then copies its input until that ends. */
async function startEcho(t, script, env) {
  const shell = spawn("/bin/sh", ["-c", script, process.execPath], { env, detached: true });
  // A write to one that was killed fails, which answers() shows.
  shell.stdin.on("error", () => {});
  t.after(() => shell.stdin.end());
  await once(shell.stdout, "data");
  return shell;
}

/** A kill is reported late, so only an answer proves that a process was spared. */
async function answers(shell) {
  shell.stdin.end("alive");
  return (await text(shell.stdout)) === "alive";
}

test("a marked child goes with what it started and others stay, on Linux even without ps", async (t) => {
  const tree = new ProcessTree();
  const script = "/bin/cat | { echo; /bin/cat; }";
  const marked = await startEcho(t, script, tree.env);
  const other = await startEcho(t, script, new ProcessTree().env);

  if (process.platform === "linux") process.env.PATH = "/nonexistent";
  await tree.kill();
  assert.deepEqual([await answers(marked), await answers(other)], [false, true]);
});

test("a CLI whose server has gone is killed; a daemon, a live server's CLI, another database's and a container's stay", async (t) => {
  // The shell stands for a parent with no mark, even in its command line. It is the CLI's server when that is "$$".
  const start = (database, flag, server, namespace = pidNamespace()) => {
    process.env.DATABASE_PATH = database;
    const scope = new ProcessTree().env.CLOUDCLI_KIT_SERVER.replace(/\d+-\d+$/, namespace);
    const script = `CLOUDCLI_KIT_SERVER=$SCOPE-${server} "$0" -e 'console.log(); process.stdin.pipe(process.stdout)' -- ${flag}; exit`;
    return startEcho(t, script, { SCOPE: scope });
  };
  const [ours, flag] = [randomUUID(), "--permission-prompt-tool=stdio"];
  const shells = {
    otherDatabase: await start(randomUUID(), flag, 0),
    daemon: await start(ours, "--daemon", 0),
    attended: await start(ours, flag, "$$"),
    container: await start(ours, flag, 0, "1"),
    orphan: await start(ours, flag, 0),
  };

  assert.deepEqual([...(await killOrphans())], [shells.attended.pid]);
  for (const [name, shell] of Object.entries(shells)) assert.equal(await answers(shell), name !== "orphan", name);
});

test("a server that an agent's shell has started spares that shell and its pipeline", async () => {
  process.env.DATABASE_PATH = randomUUID();
  const module = new URL("./process-tree.js", import.meta.url);
  const server = `import("${module}").then((tree) => tree.killOrphans()).then(() => console.log("serving"))`;
  const env = { ...process.env, CLOUDCLI_KIT_SERVER: new ProcessTree().env.CLOUDCLI_KIT_SERVER.replace(/\d+$/, "0") };
  const args = ["-c", '"$0" -e "$1" | /bin/cat; exit', process.execPath, server, "/shell-snapshots/"];
  const shell = spawn("/bin/sh", args, { env, detached: true });
  const [output, [code]] = await Promise.all([text(shell.stdout), once(shell, "close")]);
  assert.deepEqual([output, code], ["serving\n", 0]);
});
