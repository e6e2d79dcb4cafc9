import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { guard } from "./hooks.js";

const logged = mock.method(console, "error", () => {});
beforeEach(() => logged.mock.resetCalls());

const fault = () => {
  throw new Error("fault");
};
const guarded = (hook, active = true) => guard("feature", { hook }, () => active);

test("a filter that fails, or is not active, leaves the value", async () => {
  assert.equal(guarded((a, b) => a + b).hook(1, 2), 3);
  assert.equal(guarded((a, b) => a + b, false).hook(1, 2), 1);
  assert.equal(await guarded(async () => fault()).hook(1), 1);
  const { hook } = guarded(fault);
  logged.mock.resetCalls();
  assert.deepEqual([hook(1), hook(2), logged.mock.callCount()], [1, 2, 1]);
});

test("a wrap gets upstream's function, receiver and scope", () => {
  const hooks = guarded((next, n) => next(n + next.scope.extra) + next.scope.self.base);
  const object = { base: 100 };
  object.add = hooks.around("hook", upstream, () => ({ extra: 10 }));
  function upstream(n) {
    return this.base + n;
  }
  assert.equal(object.add(1), 211);
});

test("when a wrap fails, upstream's function runs exactly once", async () => {
  for (const hook of [fault, async () => fault(), (next) => fault(next()), async (next) => fault(await next())]) {
    const upstream = mock.fn(() => "upstream's");
    assert.equal(await guarded(hook).around("hook", upstream)(), "upstream's");
    assert.equal(upstream.mock.callCount(), 1);
  }
});

test("upstream's errors and deliberate ones pass, and are not blamed on the feature", async () => {
  assert.throws(guarded((next) => next()).around("hook", fault), /fault/);
  const rejecting = mock.fn(async () => fault());
  await assert.rejects(guarded(async (next) => await next()).around("hook", rejecting), /fault/);
  const refuse = () => Promise.reject(Object.assign(new Error("refused"), { deliberate: true }));
  await assert.rejects(guarded(refuse).around("hook", rejecting), /refused/);
  assert.deepEqual([rejecting.mock.callCount(), logged.mock.callCount()], [1, 0]);
});
