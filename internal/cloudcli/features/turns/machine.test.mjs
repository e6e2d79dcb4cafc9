import assert from "node:assert/strict";
import { test } from "node:test";
import { EXIT_MS, LINGER_MS, REPORT_MS, STOP_MS, Turns } from "./machine.js";

const success = { failed: false, moreFollows: false };
const task = (id, deadline = null) => ({ id, type: "local_bash", description: id, startedAt: 0, deadline });

/** A machine whose effects are written to a log, with a clock that the test moves. */
function setUp() {
  let now = 0;
  let alarm = null;
  const log = [];
  const chat = {
    turns: new Turns({
      now: () => now,
      wakeAt: (at) => (alarm = at),
      openRun: () => log.push("open"),
      completeRun: (outcome) => log.push(["complete", ...Object.keys(outcome).filter((key) => outcome[key])].join(" ")),
      spawn: () => log.push("spawn"),
      prepare: ({ id }) => log.push(`prepare ${id}`),
      push: ({ id }) => log.push(`push ${id}`),
      deliver: (messages, midTurn) => log.push(`deliver ${messages.map(({ id }) => id)}${midTurn ? " mid-turn" : ""}`),
      giveBack: ({ id }, reason) => log.push(`return ${id}: ${reason}`),
      leaveInDoubt: (messages, reason) => log.push(`doubt ${messages.map(({ id }) => id)}: ${reason}`),
      interrupt: (tasks) => log.push(["interrupt", ...tasks.map(({ id }) => id)].join(" ")),
      endInput: () => log.push("end input"),
      kill: () => log.push("kill"),
      showWork: (tasks, wait) => (chat.shown = { tasks: tasks.map(({ id }) => id), wait }),
      endWait: (outcome, ms) => log.push(`wait ${outcome} ${ms}`),
    }),
    expect: (...effects) => assert.deepEqual(log.splice(0), effects),
    pass(ms) {
      const end = now + ms;
      while (alarm !== null && alarm <= end) {
        now = Math.max(now, alarm);
        chat.turns.wake();
      }
      now = end;
    },
    queue(id) {
      chat.turns.send({ id });
      chat.turns.ready();
      chat.turns.prepared(id);
      chat.turns.queued(id);
    },
    clear: () => log.splice(0),
  };
  return chat;
}

function inTurn() {
  const chat = setUp();
  chat.queue("a");
  chat.turns.taken("a");
  chat.turns.turnStarted();
  chat.expect("open", "spawn", "prepare a", "push a", "deliver a");
  return chat;
}

function waitingFor(...tasks) {
  const chat = inTurn();
  chat.turns.tasksChanged(tasks);
  assert.equal(chat.shown.wait, null);
  chat.turns.turnEnded(success);
  chat.expect("complete");
  return chat;
}

test("a plain turn completes and lets its process go", () => {
  const chat = inTurn();
  chat.turns.turnEnded(success);
  chat.expect("end input", "complete");
  chat.turns.exited();
  assert.ok(chat.turns.finished);
  assert.ok(!chat.turns.stoppable);
});

test("a late message runs as the next turn of the same run", () => {
  const chat = inTurn();
  chat.queue("b");
  chat.turns.turnEnded(success);
  chat.expect("prepare b", "push b");
  chat.turns.taken("b");
  chat.turns.turnStarted();
  chat.turns.turnEnded(success);
  chat.expect("deliver b", "end input", "complete");
});

test("the next process starts only when the last has gone, by force if need be", () => {
  const chat = inTurn();
  chat.turns.turnEnded(success);
  chat.clear();
  chat.turns.send({ id: "b" });
  chat.pass(EXIT_MS);
  chat.expect("open", "kill");
  chat.turns.exited();
  chat.expect("spawn");
});

test("Stop before the process is ready pushes nothing", () => {
  const chat = setUp();
  chat.turns.send({ id: "a" });
  chat.turns.stop();
  chat.expect("open", "spawn", "kill", "return a: the chat was stopped", "complete aborted");
});

test("Stop interrupts again when a message arrives behind the interrupt", () => {
  const chat = inTurn();
  chat.turns.send({ id: "b" });
  chat.turns.prepared("b");
  chat.turns.stop();
  chat.turns.interrupted();
  chat.turns.turnEnded(success);
  chat.expect("prepare b", "push b", "interrupt");
  chat.turns.queued("b");
  chat.turns.refused("b", "cancelled");
  chat.turns.interrupted();
  chat.expect("interrupt", "return b: the chat was stopped", "end input", "complete aborted");
});

test("Stop kills a process that does not answer", () => {
  const chat = inTurn();
  chat.turns.stop();
  chat.pass(STOP_MS - 1);
  chat.expect("interrupt");
  chat.pass(1);
  chat.expect("kill", "complete aborted");
});

test("Stop ends a wait, and a report that was already queued does not run", () => {
  const chat = waitingFor(task("t"));
  chat.pass(500);
  chat.turns.stop();
  chat.turns.interrupted();
  chat.turns.turnStarted();
  chat.expect("open", "interrupt t", "wait stopped 500", "end input", "complete aborted report", "kill");
});

test("input stays open until the last report has finished", () => {
  const chat = waitingFor(task("t"), task("u"));
  chat.turns.tasksChanged([task("u")]);
  chat.turns.turnStarted();
  chat.turns.turnEnded(success);
  chat.pass(4000);
  chat.turns.tasksChanged([]);
  chat.pass(REPORT_MS - 1);
  chat.turns.turnStarted();
  chat.turns.turnEnded({ failed: false, moreFollows: true });
  chat.turns.turnStarted();
  chat.turns.turnEnded(success);
  chat.expect("open", "wait reported 0", "complete report", "open", "wait reported 33999", "complete report");
  chat.pass(LINGER_MS);
  chat.expect("end input");
});

test("a wait lasts as long as the longest grant", () => {
  const chat = waitingFor(task("t", 1000), task("u", 7_000_000));
  assert.deepEqual(chat.shown.wait, { since: 0, until: 7_000_000 });
  chat.pass(7_000_000);
  chat.expect();
  chat.pass(REPORT_MS);
  chat.expect("interrupt t u", "wait silent 7030000", "end input");
});

test("a task with no limit holds the process for any length of time", () => {
  const chat = waitingFor(task("t", 1000), task("u"));
  chat.pass(1e10);
  chat.expect();
  assert.equal(chat.shown.wait.until, null);
});

test("a message continues a wait in the same process, and a refused one leaves it waiting", () => {
  const chat = waitingFor(task("t"));
  chat.turns.send({ id: "b" });
  chat.turns.refused("b", "no such mode");
  chat.expect("open", "prepare b", "return b: no such mode", "complete failed");
  chat.queue("c");
  chat.turns.taken("c");
  chat.turns.turnStarted();
  chat.expect("open", "prepare c", "push c", "wait continued 0", "deliver c");
});

test("an edited message ends the wait and gets a process of its own", () => {
  const chat = waitingFor(task("t"));
  chat.turns.send({ id: "b", needsNewProcess: true });
  chat.turns.exited();
  chat.expect("open", "interrupt t", "wait replaced 0", "end input", "spawn");
});

test("a prompt from a background agent keeps a run open", () => {
  const chat = waitingFor(task("agent"));
  chat.turns.promptOpened();
  chat.expect("open");
  chat.turns.promptClosed();
  chat.expect("complete report");
});

test("a crash fails the run and returns what the process was never given", () => {
  const chat = inTurn();
  chat.turns.send({ id: "b" });
  chat.clear();
  chat.turns.cutShort();
  chat.turns.exited();
  chat.expect("return b: Claude Code ended before it took the message", "complete failed");
});

test("a crash leaves what the process was given in doubt", () => {
  const chat = setUp();
  chat.queue("a");
  chat.turns.taken("a");
  chat.queue("b");
  chat.clear();
  chat.turns.cutShort();
  chat.turns.exited();
  chat.expect("doubt a,b: Claude Code ended before it took the message", "complete failed");
});

test("a shutdown fails the run, returns nothing and starts no process", () => {
  const [steered, closing] = [inTurn(), inTurn()];
  closing.turns.turnEnded(success);
  for (const chat of [steered, closing]) {
    chat.queue("b");
    chat.clear();
    chat.turns.shutDown();
    chat.expect("complete failed");
  }
});
