import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { pidNamespace } from "./process-table.js";
import { killOrphans, ProcessTree } from "./process-tree.js";

test("a marked child goes with what it started and others stay, on Linux even without ps", async (t) => {
  const tree = new ProcessTree();
  const { PATH } = process.env;
  const start = (env) => spawn("/bin/sh", ["-c", "sleep 600 & echo; wait"], { env: { PATH, ...env }, detached: true });
  const [marked, other] = [start(tree.env), start(new ProcessTree().env)];
  t.after(() => process.kill(-other.pid));
  await once(marked.stdout, "data");

  if (process.platform === "linux") process.env.PATH = "/nonexistent";
  // The sleep holds the pipe too, so "close" comes only once both have gone.
  const [[, signal]] = await Promise.all([once(marked, "close"), tree.kill()]);
  assert.equal(signal, "SIGKILL");
  assert.equal(other.signalCode, null);
});

test("a CLI whose server has gone is killed; a daemon, a live server's CLI, another database's and a container's stay", async (t) => {
  // The shell stands for a parent with no mark, and is the CLI's server when that is "$$".
  const start = async (database, flag, server, namespace = pidNamespace()) => {
    process.env.DATABASE_PATH = database;
    const mark = new ProcessTree().env.CLOUDCLI_KIT_SERVER.replace(/\d+-\d+$/, `${namespace}-`);
    const script = `CLOUDCLI_KIT_SERVER=${mark}${server} "$0" -e 'console.log(); setTimeout(() => {}, 600000)' -- $FLAG; exit`;
    const shell = spawn("/bin/sh", ["-c", script, process.execPath], { env: { FLAG: flag }, detached: true });
    t.after(() => shell.exitCode === null && process.kill(-shell.pid));
    await once(shell.stdout, "data");
    return shell;
  };
  const [ours, flag] = [randomUUID(), "--permission-prompt-tool=stdio"];
  const spared = [await start(randomUUID(), flag, 0), await start(ours, "--daemon", 0), await start(ours, flag, "$$")];
  spared.push(await start(ours, flag, 0, 1));
  const orphan = await start(ours, flag, 0);

  const [liveServers] = await Promise.all([killOrphans(), once(orphan, "close")]);
  assert.deepEqual([...liveServers], [spared[2].pid]);
  assert.deepEqual(
    spared.map(({ exitCode }) => exitCode),
    [null, null, null, null],
  );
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
