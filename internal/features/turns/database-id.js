import { createHash } from "node:crypto";

/** Tells one user's servers apart: those that share a database share their chats. */
export function databaseId() {
  return createHash("sha256").update(String(process.env.DATABASE_PATH)).digest("hex").slice(0, 16);
}
