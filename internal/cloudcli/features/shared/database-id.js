import { createHash } from "node:crypto";
import path from "node:path";

/** Tells one user's servers apart: those that share a database share their chats. */
export function databaseId() {
  const file = path.resolve(String(process.env.DATABASE_PATH));
  return createHash("sha256").update(file).digest("hex").slice(0, 16);
}
