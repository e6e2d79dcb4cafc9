// Serves scripts and styles compressed. Each is compressed once, off the main thread, when first asked for.

import { readFile, stat } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import zlib from "node:zlib";

// This module runs from dist-server/<modules>/compression/.
const dist = fileURLToPath(new URL("../../../dist", import.meta.url));

// No part of the path can start with a dot, so it stays inside dist.
const compressible = /^(\/\w[\w.-]*)+\.(js|css)$/;

/** @type {Record<string, (data: Buffer) => Promise<Buffer>>} */
const encoders = {
  // Higher levels save 2% more and take twice as long or worse.
  br: (data) => promisify(zlib.brotliCompress)(data, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 5 } }),
  gzip: (data) => promisify(zlib.gzip)(data, { level: 9 }),
};

/** @type {Map<string, {version: string, body: Promise<Buffer>}>} */
const compressed = new Map();

/** @param {Upstream.App} app */
export function start(app) {
  app.get(/^\/(assets\/|ide-)/, async (request, response, next) => {
    response.vary("Accept-Encoding");
    const encoding = Object.keys(encoders).find((name) => request.acceptsEncodings(name));
    if (!encoding || !compressible.test(request.path) || request.headers.range) return next();

    const body = await compress(path.join(dist, request.path), encoding).catch(() => null);
    if (!body) return next();
    response.set({ "Content-Encoding": encoding, "Cache-Control": "public, max-age=31536000, immutable" });
    response.type(path.extname(request.path)).send(body);
  });
}

/**
 * @param {string} file
 * @param {string} encoding
 */
async function compress(file, encoding) {
  const { size, mtimeMs } = await stat(file);
  const key = `${encoding} ${file}`;
  const version = `${size} ${mtimeMs}`;
  let entry = compressed.get(key);
  if (entry?.version !== version) {
    entry = { version, body: readFile(file).then(encoders[encoding]) };
    compressed.set(key, entry);
    entry.body.catch(() => compressed.delete(key));
  }
  return entry.body;
}
