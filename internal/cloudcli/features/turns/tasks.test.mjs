import assert from "node:assert/strict";
import { test } from "node:test";
import { TaskList } from "./tasks.js";

const list = (...ids) => ({
  subtype: "background_tasks_changed",
  tasks: ids.map((id) => ({
    task_id: id,
    task_type: "local_bash",
    description: id,
    start_time: 100,
    ambient: id === "ambient",
  })),
});
const call = (id, name, input) => ({
  type: "assistant",
  message: { content: [{ type: "tool_use", id, name, input }] },
});

function deadlines(...frames) {
  const tasks = new TaskList();
  for (const frame of frames) tasks.read(frame, 0);
  return Object.fromEntries(tasks.tasks.map(({ id, deadline }) => [id, deadline]));
}

test("each list replaces the last, without ambient tasks", () => {
  assert.deepEqual(deadlines(list("a", "b"), list("b", "ambient")), { b: null });
});

test("a foreground command is no task", () => {
  assert.deepEqual(deadlines({ subtype: "task_started", task_id: "a", tool_use_id: "t" }), {});
});

test("a monitor has the time it was granted, and a persistent one no limit", () => {
  const asked = call("t", "Monitor", { timeout_ms: 3_000_000 });
  const granted = (taskId, persistent) => ({
    type: "user",
    tool_use_result: { taskId, timeoutMs: 1_800_000, persistent },
  });
  assert.deepEqual(deadlines(asked, list("a", "b"), granted("a", false), granted("b", true)), {
    a: 1_800_100,
    b: null,
  });
});

test("a background shell has the timeout it was given", () => {
  const started = { subtype: "task_started", task_id: "a", tool_use_id: "t" };
  assert.deepEqual(deadlines(call("t", "Bash", { run_in_background: true, timeout: 500 }), list("a"), started), {
    a: 600,
  });
});

const answer = (id, result) => ({ type: "user", tool_use_result: result, message: { content: [{ tool_use_id: id }] } });
const wakeUp = (id, at) => [
  call(id, "ScheduleWakeup", { reason: "later" }),
  answer(id, { scheduledFor: at, stopped: at === 0 }),
];

test("a wake-up counts until it fires, is replaced or is cancelled", () => {
  assert.deepEqual(deadlines(...wakeUp("a", 500), ...wakeUp("b", 900), { subtype: "init" }), { "wake-up": 900 });
  assert.deepEqual(deadlines(...wakeUp("a", 500), ...wakeUp("b", 0)), {});
  assert.deepEqual(deadlines(...wakeUp("a", -1), { subtype: "init" }), {});
});

test("a recurring job has no limit until it is deleted, and a refused call schedules nothing", () => {
  const created = [
    call("t", "CronCreate", { prompt: "tick" }),
    answer("t", { id: "job", recurring: true, nextFireAt: 5 }),
  ];
  assert.deepEqual(deadlines(...created), { job: null });
  assert.deepEqual(deadlines(...created, call("u", "CronDelete", { id: "job" }), answer("u", { id: "job" })), {});
  assert.deepEqual(deadlines(call("t", "CronCreate", { prompt: "tick" }), answer("t", "Error: denied")), {});
});
