// Reads that may leave the project. Writes stay with upstream, which keeps them inside it.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { checkReadable, expandHome, isInside, locate, Refusal } from "./files.js";

const STREAMED_TYPE = /^(?:image\/|audio\/|video\/|application\/pdf$)/;

/**
 * @param {import("../shared/hooks.js").Next<Upstream.FileService>} next
 * @param {{projects: Upstream.ProjectsDb, resolveMimeType(file: string): string}} dependencies
 */
export function fileService(next, dependencies) {
  const service = next(dependencies);
  const { AppError } = next.scope;

  /** @param {string} projectId */
  async function rootOf(projectId) {
    const root = await dependencies.projects.getProjectPathById(projectId);
    if (!root) throw new AppError("Project not found", { statusCode: 404 });
    return path.resolve(root);
  }

  /**
   * @param {string} projectId
   * @param {string} requested
   * @param {{isStreamed: boolean}} options
   */
  async function admit(projectId, requested, { isStreamed }) {
    const root = await rootOf(projectId);
    const named = expandHome(requested, os.homedir());
    const file = path.resolve(root, named);
    const isOutside = !isInside(root, file);
    try {
      if (isOutside && !path.isAbsolute(named))
        throw new Refusal(403, "Give the full path of a file outside the project.");
      return { file, isOutside, real: await checkReadable(file, root, { isStreamed }) };
    } catch (error) {
      throw error instanceof Refusal ? new AppError(error.message, { statusCode: error.status }) : error;
    }
  }

  return {
    ...service,

    /** @type {(projectId: string, requested: string) => Promise<object>} */
    async readTextFile(projectId, requested) {
      const { file, real, isOutside } = await admit(projectId, requested, { isStreamed: false });
      if (!isOutside) return service.readTextFile(projectId, file);
      return { content: await fs.promises.readFile(real, "utf8"), path: file, readOnly: true };
    },

    /** @type {(projectId: string, requested: string) => Promise<object>} */
    async openFile(projectId, requested) {
      const contentType = dependencies.resolveMimeType(requested);
      const { file, real, isOutside } = await admit(projectId, requested, {
        isStreamed: STREAMED_TYPE.test(contentType),
      });
      return isOutside ? { contentType, stream: fs.createReadStream(real) } : service.openFile(projectId, file);
    },

    /** @type {(projectId: string, reference: string) => Promise<string>} */
    async locateFile(projectId, reference) {
      const listTree = () => service.listProjectFiles(projectId, { respectGitignore: true });
      return locate(expandHome(reference, os.homedir()), await rootOf(projectId), listTree);
    },
  };
}

/**
 * Adds its route to upstream's router, and so behind upstream's login.
 * @param {import("../shared/hooks.js").Next<Upstream.App>} next
 * @param {[ReturnType<typeof fileService>, unknown, unknown, unknown]} args
 */
export function fileRouter(next, ...args) {
  const [service, , , logger] = args;
  const { createRouteHandler, readRequiredString } = next.scope;
  /** @type {Upstream.Handler} */
  const answer = async (request, response) => {
    const reference = readRequiredString(request.query.path, "path");
    response.json({ path: await service.locateFile(request.params.projectId, reference) });
  };
  return next(...args).get("/projects/:projectId/locate", createRouteHandler(answer, logger));
}
