// What counts as a path. Prose is held to stricter rules than backticks,
// because someone who uses backticks is naming a thing on purpose.

const LONGEST_PATH = 1024;

/** @param {string} words */
const setOf = (words) => new Set(words.trim().split(/\s+/));

const EXTENSIONS = setOf(`
  astro bash bat c cc cfg cjs clj cmake conf cpp cs css csv cts cu dart diff ex exs fish gif go gradle
  graphql h hpp hs htm html ini ipynb java jpeg jpg js json jsonc jsonl jsx kt kts less lock log lua md mdx
  mjs mk mod mts nix patch pdf php png properties proto ps1 py pyi rb rs rst sass scala scss sh sql svelte
  svg swift tex tf toml ts tsv tsx txt vue webp xml yaml yml zig zsh`);
const DOTFILES = setOf(".bashrc .dockerignore .editorconfig .env .gitattributes .gitignore .npmrc .zshrc go.sum");
const PLAIN_NAMES = setOf("Dockerfile Gemfile Justfile LICENSE Makefile Rakefile");
const NOT_FILES = setOf(`
  alpine.js angular.js backbone.js chart.js d3.js ember.js express.js nest.js next.js node.js nuxt.js react.js
  three.js vue.js console.log math.log np.log req.json request.json res.json response.json`);

const POSITION = /(?::(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9}))?|#L(\d{1,9})(?:-L?(\d{1,9}))?)$/;
const PATH_CHARACTERS = /^(?![-@]|\/\/)[\p{L}\p{M}\p{N}_.+@~/[\]() =$%&-]+$/u;
// These belong to a name only below a folder: out/date=2026/a.csv and routes/$id.tsx, but not $HOME/a or PATH=/bin.
const SHELL_SIGN_FIRST = /^[^/]*[=$%&]/;
// A time, an image's tag or a login's port, which would pass for a line.
const NOT_A_LINE = /^[^/.]*(?:\d$|@)/;
const ROOTED = /^(?:~|\.\.?)?\//;
const HOST = /^(?:localhost|[\w.-]+\.(?:ai|app|com|dev|edu|gov|internal|io|local|net|org))(?:\/|$)/i;
const MIME_TYPE = /^(?:application|audio|font|image|message|model|multipart|text|video)\/[^/]+$/;
// Round brackets and "=" end a word, except in a folder's name, as in app/(shop)/page.tsx and out/day=1/a.csv.
const WORD = /(?:\/\([\w.-]+\)|\/\w+=(?=[\w-])|[^\s"'`(),;|=“”‘’«»…—–→，。、（）：])+/gu;

/**
 * Splits off a ":line", ":line:column", ":line-line" or "#Lline" suffix.
 * @param {string} reference
 * @returns {{path: string, position?: Position}}
 * @typedef {{line: number, column: number, lastLine: number}} Position
 */
export function splitPosition(reference) {
  const match = POSITION.exec(reference);
  if (!match) return { path: reference };
  const line = Number(match[1] ?? match[4]);
  const position = { line, column: Number(match[2] ?? 1), lastLine: Number(match[3] ?? match[5] ?? line) };
  return { path: reference.slice(0, match.index), position };
}

/**
 * The paths in a piece of prose, in order.
 * @param {string} text
 * @returns {Generator<{start: number, end: number}>}
 */
export function* pathsInProse(text) {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const isCall = text[index + word.length] === "(";
    if (isCall || word.length > LONGEST_PATH) continue;
    let start = 0;
    let end = word.length;
    while (start < end && "[<{*".includes(word[start])) start++;
    while (end > start && ".:!?]>}*".includes(word[end - 1])) end--;
    // A star on one side only is a glob, not emphasis.
    if (word[start - 1] === "*" && word[end] !== "*") continue;
    if (isProsePath(word.slice(start, end))) yield { start: index + start, end: index + end };
  }
}

/** @param {string} word */
function isProsePath(word) {
  if (!/[./:]/.test(word)) return false;
  const { path, position } = splitPosition(word);
  if (!couldBePath(path)) return false;
  if (ROOTED.test(path) || (position && !NOT_A_LINE.test(path))) return true;
  return path.includes("/") ? extension(path) !== "" : isKnownFile(path);
}

/**
 * Whether the whole of an inline code span is a path.
 * @param {string} code
 */
export function isCodePath(code) {
  if (code.length > LONGEST_PATH) return false;
  const { path, position } = splitPosition(code);
  if (!couldBePath(path) || /[^/]\(/.test(path)) return false;
  if (path.includes(" ")) return isPathWithSpaces(path);
  return path.includes("/") || isKnownFile(path) || PLAIN_NAMES.has(path) || Boolean(position && extension(path));
}

/** @param {string} path */
function couldBePath(path) {
  const isSlashCommand = /^\/[^/.]*$/.test(path);
  const isMimeType = MIME_TYPE.test(path) && !EXTENSIONS.has(extension(path));
  const [first, second = ""] = path.toLowerCase().split("/", 2);
  // React/Next.js is a pair of products, where src/next.js is a file.
  const isProduct = NOT_FILES.has(first) || (NOT_FILES.has(second) && /^[A-Z]\w*\/[A-Z]/.test(path));
  return (
    PATH_CHARACTERS.test(path) &&
    /\p{L}/u.test(path) &&
    !SHELL_SIGN_FIRST.test(path) &&
    !HOST.test(path) &&
    !isSlashCommand &&
    !isMimeType &&
    !isProduct
  );
}

/**
 * Tells "/My Documents/a.pdf" from a command line.
 * @param {string} path
 */
function isPathWithSpaces(path) {
  const startsLikePath = /^(?:~\/|\/[A-Z]|\/[^ /]+\/)/.test(path);
  const hasArguments = / [-/.~]|\.\w+ |\/s?bin\//.test(path);
  return startsLikePath && !hasArguments && extension(path) !== "";
}

/** @param {string} name */
function isKnownFile(name) {
  return DOTFILES.has(name) || (EXTENSIONS.has(extension(name)) && name.lastIndexOf(".") > 0 && !name.includes("@"));
}

/** @param {string} path */
function extension(path) {
  return /\.([a-z][a-z\d]{0,11})$/i.exec(path)?.[1].toLowerCase() ?? "";
}
