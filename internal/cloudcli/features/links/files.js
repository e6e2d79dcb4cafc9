// Which file a path means, and whether it may be read.

import fs from "node:fs/promises";
import path from "node:path";

const LARGEST_TEXT = 16 * 2 ** 20;
const SYSTEM_FOLDERS = ["/proc", "/sys", "/dev"];

/** A read that is not allowed or not possible. Its message is for the user. */
export class Refusal extends Error {
  /**
   * @param {number} status the HTTP status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} folder
 * @param {string} file
 */
export function isInside(folder, file) {
  return file.startsWith(path.join(folder, "/"));
}

/**
 * @param {string} file
 * @param {string} home
 */
export function expandHome(file, home) {
  return file.startsWith("~/") ? path.join(home, file.slice(2)) : file;
}

/**
 * The absolute path that a path in the chat stands for. A full path means that very file. A relative
 * one means the file at that place in the project or, failing that, the shallowest that ends with it.
 * @param {string} reference with "~" expanded
 * @param {string} root the project's folder
 * @param {() => Promise<TreeEntry[]>} listTree
 * @typedef {{path: string, type: string, children?: TreeEntry[]}} TreeEntry
 */
export async function locate(reference, root, listTree) {
  const exact = path.resolve(root, reference);
  if (!isInside(root, exact)) {
    // A project registered through a symlink still owns the files that an agent names by their real path.
    const realRoot = await fs.realpath(root).catch(() => root);
    return isInside(realRoot, exact) ? path.join(root, path.relative(realRoot, exact)) : exact;
  }
  if (path.isAbsolute(reference) || (await fs.stat(exact).catch(() => null))) return exact;

  const ending = `/${path.relative(root, exact)}`;
  let level = await listTree().catch(() => []);
  while (level.length > 0) {
    const match = level.find((entry) => entry.type === "file" && entry.path.endsWith(ending));
    if (match) return match.path;
    level = level.flatMap((entry) => entry.children ?? []);
  }
  return exact;
}

/**
 * The real path of a file that may be read. Throws a Refusal for any other.
 * @param {string} file an absolute path
 * @param {string} root the project's folder
 * @param {{isStreamed: boolean}} options
 */
export async function checkReadable(file, root, { isStreamed }) {
  try {
    const [real, realRoot] = await Promise.all([fs.realpath(file), fs.realpath(root).catch(() => root)]);
    // A project may itself live in such a folder, as in /dev/shm.
    const system = SYSTEM_FOLDERS.find((folder) => isInside(folder, real) && !isOwnFile(folder, realRoot, real));
    if (system) throw new Refusal(403, `Files under ${system} are not opened.`);

    const stats = await fs.stat(real);
    if (stats.isDirectory()) throw new Refusal(400, "This is a folder, not a file.");
    if (!stats.isFile()) throw new Refusal(403, "This is not a regular file.");
    if (stats.size > LARGEST_TEXT && !isStreamed && !isInside(realRoot, real))
      throw new Refusal(413, "This file is over 16 MB, too large to open as text.");
    await fs.access(real, fs.constants.R_OK);
    return real;
  } catch (error) {
    throw error instanceof Refusal ? error : explain(/** @type {NodeJS.ErrnoException} */ (error));
  }
}

/**
 * @param {string} systemFolder
 * @param {string} root
 * @param {string} file
 */
function isOwnFile(systemFolder, root, file) {
  return isInside(systemFolder, root) && isInside(root, file);
}

/** @param {NodeJS.ErrnoException} error */
function explain(error) {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") return new Refusal(404, "There is no such file.");
  if (error.code === "EACCES" || error.code === "EPERM") return new Refusal(403, "Permission denied.");
  return new Refusal(400, `This path cannot be read (${error.code}).`);
}
