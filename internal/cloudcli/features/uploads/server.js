import { existsSync } from "node:fs";
import path from "node:path";
import { deliberate } from "../shared/hooks.js";

const NAMES_SHOWN = 5;

/**
 * @param {{files: {originalName: string}[], relativePaths: string[]}} upload
 * @param {string} folder
 * @param {Upstream.AppError} AppError
 */
export function refuseToReplace({ files, relativePaths }, folder, AppError) {
  const names = files.map((file, index) => relativePaths[index] || file.originalName);
  const taken = names.filter((name) => existsSync(path.join(folder, name)));
  if (taken.length === 0) return;
  const more = taken.length > NAMES_SHOWN ? ` and ${taken.length - NAMES_SHOWN} more` : "";
  const listed = taken.slice(0, NAMES_SHOWN).join(", ") + more;
  throw deliberate(new AppError(`Nothing was uploaded. Rename or delete first: ${listed}`, { statusCode: 409 }));
}
