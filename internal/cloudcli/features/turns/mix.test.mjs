// Seeded random mixes of send, steer, Stop, background work, freezes and kills,
// against a model of the CLI that answers in any order the real one can.

import assert from "node:assert/strict";
import { test } from "node:test";
import { STOP_MS, Turns } from "./machine.js";

const SEQUENCES = 5000;

/** A linear congruential generator: enough to choose steps, and the same everywhere. */
function randomSource(seed) {
  let state = Math.imul(seed, 2654435761);
  return (n) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * n);
  };
}

/** The CLI as observed: requests can overtake messages, and frames arrive late but in order. */
class ModelCLI {
  stdin = [];
  requests = [];
  queue = [];
  tasks = [];
  frames = [(turns) => turns.ready()];
  reports = 0;
  inTurn = false;
  inputEnded = false;
  frozen = false;
  dead = false;
  killedByUs = false;

  constructor(world) {
    this.world = world;
  }

  steps() {
    const steps = [];
    const { turns } = this.world;
    if (this.frames.length > 0) {
      steps.push(() => {
        const frame = this.frames.shift();
        if (!this.killedByUs) frame(turns);
      });
    } else if (this.dead) {
      steps.push(() => {
        this.world.cli = null;
        turns.cutShort();
        turns.exited();
      });
    }
    if (this.dead || this.frozen) return steps;
    if (this.stdin.length > 0) steps.push(() => this.readMessage());
    if (this.requests.length > 0) steps.push(() => this.requests.shift()());
    if (this.tasks.length > 0) steps.push(() => this.finishTask());
    if (this.inTurn)
      steps.push(
        () => this.endTurn(this.world.random(8) === 0),
        () => this.absorb(),
      );
    else if (this.queue.length > 0 || this.reports > 0) steps.push(() => this.startTurn());
    else if (this.inputEnded && this.stdin.length + this.tasks.length === 0) steps.push(() => (this.dead = true));
    return steps;
  }

  /** The last frames can be lost with it. */
  crash() {
    this.dead = true;
    this.frames.length = this.world.random(this.frames.length + 1);
  }

  readMessage() {
    const id = this.stdin.shift();
    this.queue.push(id);
    this.frames.push((turns) => turns.queued(id));
  }

  absorb() {
    for (const id of this.queue.splice(0)) {
      this.world.reachedModel.add(id);
      this.frames.push((turns) => turns.taken(id));
    }
    this.reports = 0;
  }

  startTurn() {
    this.absorb();
    this.inTurn = true;
    this.frames.push((turns) => turns.turnStarted());
  }

  endTurn(failed) {
    this.inTurn = false;
    this.frames.push((turns) => turns.turnEnded({ failed, moreFollows: false }));
  }

  setTasks(tasks) {
    this.tasks = tasks;
    this.frames.push((turns) => turns.tasksChanged(tasks));
  }

  finishTask() {
    this.setTasks(this.tasks.slice(1));
    this.reports++;
  }

  interrupt(tasks) {
    for (const id of this.queue.splice(0)) this.frames.push((turns) => turns.refused(id, "cancelled"));
    this.setTasks(this.tasks.filter((task) => !tasks.includes(task)));
    this.frames.push((turns) => turns.interrupted());
    if (this.inTurn) this.endTurn(false);
  }
}

class World {
  now = 0;
  alarm = null;
  cli = null;
  runOpen = false;
  stoppedAt = null;
  shown = [];
  preparing = [];
  fates = new Map();
  reachedModel = new Set();

  constructor(seed, seen) {
    this.random = randomSource(seed);
    const settle = (message, fate) => {
      assert.equal(this.fates.get(message.id), "sent", `${message.id} settled twice`);
      this.fates.set(message.id, fate);
      seen.add(fate);
    };
    this.turns = new Turns({
      now: () => this.now,
      wakeAt: (at) => (this.alarm = at),
      openRun: () => {
        assert.ok(!this.runOpen, "two runs at once");
        this.runOpen = true;
      },
      completeRun: ({ aborted }) => {
        assert.ok(this.runOpen, "a second complete");
        assert.equal(aborted, this.stoppedAt !== null);
        assert.ok(![...this.fates.values()].includes("sent"), "complete with a message in flight");
        this.runOpen = false;
        this.stoppedAt = null;
      },
      spawn: () => {
        assert.equal(this.cli, null, "a second process");
        this.cli = new ModelCLI(this);
      },
      prepare: ({ id }) => this.preparing.push(id),
      push: ({ id }) => {
        assert.ok(!this.cli.inputEnded && this.stoppedAt === null, "pushed into a closed or stopping process");
        this.cli.stdin.push(id);
      },
      deliver: (messages, midTurn) => {
        for (const message of messages) settle(message, midTurn ? "steered" : "delivered");
      },
      giveBack: (message) => settle(message, "returned"),
      leaveInDoubt: (messages) => {
        for (const message of messages) settle(message, this.reachedModel.has(message.id) ? "found" : "returned");
      },
      interrupt: (tasks) => this.cli.requests.push(() => this.cli.interrupt(tasks)),
      endInput: () => (this.cli.inputEnded = true),
      kill: () => {
        seen.add("killed");
        Object.assign(this.cli, { dead: true, killedByUs: true });
      },
      showWork: (tasks) => (this.shown = tasks),
      endWait: (outcome) => seen.add(outcome),
    });
  }

  act() {
    const { cli } = this;
    const roll = this.random(100);
    if (roll < 12) this.send();
    else if (roll < 15) this.stop();
    else if (roll < 16 && cli) cli.crash();
    else if (roll < 17 && cli) cli.frozen = !cli.frozen;
    else if (roll < 20) this.pass(this.random(2) ? 500 : 40_000);
    else if (roll < 32 && cli?.inTurn && !cli.dead && !cli.frozen) {
      const deadline = this.random(2) ? this.now + 5000 : null;
      cli.setTasks([...cli.tasks, { id: `task${roll}`, startedAt: this.now, deadline }]);
    } else this.step();
  }

  send() {
    const id = `m${this.fates.size}`;
    this.fates.set(id, "sent");
    this.turns.send({ id, needsNewProcess: !this.runOpen && this.random(6) === 0 });
  }

  stop() {
    if (this.turns.stoppable) this.stoppedAt ??= this.now;
    this.turns.stop();
  }

  pass(ms) {
    const end = this.now + ms;
    while (this.alarm !== null && this.alarm <= end) {
      this.now = Math.max(this.now, this.alarm);
      this.turns.wake();
    }
    this.now = end;
    assert.ok(this.stoppedAt === null || this.now - this.stoppedAt < STOP_MS, "Stop did not complete in time");
  }

  step() {
    const steps = this.cli?.steps() ?? [];
    if (this.preparing.length > 0) {
      steps.push(() => {
        const id = this.preparing.shift();
        if (this.random(10) === 0) this.turns.refused(id, "settings");
        else this.turns.prepared(id);
      });
    }
    steps[this.random(steps.length)]?.();
    return steps.length > 0;
  }

  /** Lets everything finish with no more help from the user, unless the process is frozen. */
  drain() {
    if (this.cli?.frozen) this.stop();
    for (let rounds = 0; rounds < 20; rounds++) {
      while (this.step());
      if (this.alarm !== null) this.pass(Math.max(0, this.alarm - this.now));
      else if (this.cli?.frozen) this.stop();
    }
  }
}

test("every message is delivered once or returned, every run completes once, and no process is left", () => {
  const seen = new Set();
  for (let seed = 1; seed <= SEQUENCES; seed++) {
    const world = new World(seed, seen);
    try {
      for (let i = 0; i < 150; i++) world.act();
      world.drain();
      assert.deepEqual([world.cli, world.runOpen, world.shown, world.turns.finished], [null, false, [], true]);
      for (const [id, fate] of world.fates) {
        assert.notEqual(fate, "sent", `${id} was lost`);
        assert.equal(world.reachedModel.has(id), fate !== "returned", `${id} ${fate}`);
      }
    } catch (error) {
      assert.fail(`seed ${seed}: ${error.stack}`);
    }
  }
  const everything = "continued delivered found killed replaced reported returned silent steered stopped";
  assert.equal([...seen].sort().join(" "), everything, "the mix must reach every outcome");
});
