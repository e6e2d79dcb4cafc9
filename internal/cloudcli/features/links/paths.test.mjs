import assert from "node:assert/strict";
import test from "node:test";

import { linkPaths } from "./markdown.js";
import { isCodePath, pathsInProse, splitPosition } from "./paths.js";

const found = (text) => [...pathsInProse(text)].map(({ start, end }) => text.slice(start, end));
const words = (text) => text.trim().split(/\s+/);

const pathsAnywhere = words(`
  /etc/nginx/nginx.conf /api/file-tree/projects /notes.txt ~/notes ./run ../lib/a.rb src/main.rs .github/ci.unusual
  README.md main.go:12 main.go:12:5 src/a.ts:3-9 src/a.ts#L3 Makefile:12 odd.ext:4 .gitignore .eslintrc.json
  docs/café.md 資料/設計.md app/(shop)/[id]/page.tsx node_modules/@scope/pkg/index.js text/wrap.go src/node.js
  /data/day=2026-01-02/part.csv app/routes/$id.tsx /tmp/a%20b.txt docs/Q&A.md`);

const pathsNowhere = words(`
  24/7 0/0 271/487/283/425 12/29 -c/--commit Math.min Service.Run chat.send 2.1.235 api.anthropic Node.js Next.js
  Node.js/Deno.js console.log res.json fetch.json() application/json text/html image/svg+xml application/vnd.ms-excel
  https://example.com/a.js example.com/a/b.html //cdn/a.js localhost:3000 127.0.0.1:8080 example.com:443 12:30
  me@example.md @scope/pkg /compact / e.g. .ts *.ts src/*.ts $HOME/a.txt <root>/a.ts {a,b}/c.ts </div> 1.5/2.5
  2026-01-02T10:30:00 model-v1:0 me@host:22 React/Next.js a&&b/c.sh 50%/a.md`);

test("paths in prose and in backticks", () => {
  for (const path of pathsAnywhere) {
    assert.deepEqual(found(`See ${path} now`), [path]);
    assert.ok(isCodePath(path), path);
  }
});

test("words that only look like paths", () => {
  for (const word of pathsNowhere) {
    assert.deepEqual(found(`See ${word} now`), []);
    assert.ok(!isCodePath(word), word);
  }
});

test("backticks take any path with a slash", () => {
  for (const path of words("and/or TCP/IP internal/cli src/ Makefile")) {
    assert.deepEqual(found(path), []);
    assert.ok(isCodePath(path), path);
  }
});

test("backticks take spaces in a full path, but not a command line", () => {
  for (const path of ["/srv/My Documents/a b.pdf", "/My Documents/a.md", "~/My Report.md:3"]) {
    assert.ok(isCodePath(path), path);
  }
  for (const code of [
    "cat src/a.ts",
    "./run.sh a.txt",
    "/usr/bin/python a.py",
    "/srv/x -f a.txt",
    "/review src/a.ts",
  ]) {
    assert.ok(!isCodePath(code), code);
  }
});

test("in backticks a name and a number is not a line", () => {
  assert.ok(!isCodePath("tokens:2"));
});

test("an assignment's value is a path, and its name is not", () => {
  assert.deepEqual(found("OUT=/tmp/a.log --in=src/a.go /usr/bin=/bin/x"), words("/tmp/a.log src/a.go /usr/bin /bin/x"));
  assert.ok(!isCodePath("OUT=/tmp/a.log"));
});

test("punctuation stays outside", () => {
  const text = `Read a.md, (src/b.ts:3), "c.py", [d.go] and **e.rs**: f.sh's out=g.txt—then /tmp/h.`;
  assert.deepEqual(found(text), words("a.md src/b.ts:3 c.py d.go e.rs f.sh g.txt /tmp/h"));
});

test("positions", () => {
  assert.deepEqual(splitPosition("a.go"), { path: "a.go" });
  assert.deepEqual(splitPosition("a.go:7:3"), { path: "a.go", position: { line: 7, column: 3, lastLine: 7 } });
  assert.deepEqual(splitPosition("a.go:7-9").position, { line: 7, column: 1, lastLine: 9 });
  assert.deepEqual(splitPosition("a.go#L7-L9").position, { line: 7, column: 1, lastLine: 9 });
});

const text = (value) => ({ type: "text", value });
const element = (tagName, properties, ...children) => ({ type: "element", tagName, properties, children });

test("prose and code spans become links", () => {
  const tree = element(
    "p",
    {},
    element("em", {}, text("in a.go:2 now")),
    element("code", {}, text("/srv/my docs/b.md")),
  );
  linkPaths(tree);
  assert.deepEqual(tree.children, [
    element("em", {}, text("in "), element("a", { href: "./a.go:2" }, text("a.go:2")), text(" now")),
    element(
      "a",
      { href: "/srv/my%20docs/b.md" },
      element("code", { className: ["kit-path"] }, text("/srv/my docs/b.md")),
    ),
  ]);
});

test("fences, links, maths and other code are left alone", () => {
  const tree = element(
    "div",
    {},
    element("pre", {}, element("code", {}, text("src/a.ts"))),
    element("a", { href: "https://example.com" }, text("src/a.ts")),
    element("span", { className: ["katex"] }, element("span", {}, text("x/y.z"))),
    element("code", { className: ["language-math", "math-inline"] }, text("x/y")),
    element("code", {}, text("cat src/a.ts")),
  );
  const before = structuredClone(tree);
  linkPaths(tree);
  assert.deepEqual(tree, before);
});

// Work that grew with the square of the size would need some 10^11 steps for these.
test("a megabyte of anything", () => {
  for (const unit of ["a", "/", "a/", ".", "a.", ":1", "/(", "/(a", "[", " ", `${"a/".repeat(500)}$ `]) {
    const message = unit.repeat(2 ** 20 / unit.length);
    assert.deepEqual(found(message), []);
    assert.ok(!isCodePath(message));
  }
  const tree = element("p", {}, text("src/a.go ".repeat(120_000)));
  linkPaths(tree);
  assert.equal(tree.children.length, 240_000);
});
