import assert from "node:assert/strict";
import { test } from "node:test";
import { describeCatalog, pinOptions } from "./menu.js";

const catalog = {
  DEFAULT: "default",
  OPTIONS: [{ value: "default" }, { value: "opus", effort: {} }, { value: "new" }],
};

test("an entry keeps its efforts, an unknown one stays, and a dropped default is replaced", () => {
  const entries = [
    { value: "default", dropped: "by choice" },
    { value: "opus", label: "Opus", description: "Dear." },
  ];
  assert.deepEqual(describeCatalog(catalog, { entries }), {
    DEFAULT: "opus",
    OPTIONS: [{ value: "opus", effort: {}, label: "Opus", description: "Dear." }, { value: "new" }],
  });
});

test("the menu is never emptied", () => {
  const entries = catalog.OPTIONS.map(({ value }) => ({ value, dropped: "by choice" }));
  assert.equal(describeCatalog(catalog, { entries }), catalog);
});

test("a gateway's pin goes in the environment, a forced one in the settings, and the user's own nowhere", () => {
  const menu = {
    entries: [{ value: "default", send: "sonnet" }],
    pins: ["gateway", "forced", "user"].map((source) => ({ source, variable: source, model: "m" })),
  };
  assert.deepEqual(pinOptions({ model: "default", env: { A: "1" }, settings: { ultracode: true } }, menu), {
    model: "sonnet",
    env: { A: "1", gateway: "m" },
    settings: { ultracode: true, env: { forced: "m" } },
  });
});
