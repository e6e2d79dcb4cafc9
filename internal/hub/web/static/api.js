// The secret lives in this origin's storage and travels in a header. A cookie would go to every port of the host.

const secretKey = "hub.secret";

export const isPaired = () => localStorage.getItem(secretKey) !== null;

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if the hub was not reached */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} init */
export async function request(path, init = {}) {
  const secret = localStorage.getItem(secretKey);
  const response = await fetch(`/api/${path}`, { ...init, headers: { Authorization: `Bearer ${secret}` } }).catch(
    () => {
      throw new ApiError("The hub cannot be reached.", 0);
    },
  );
  if (response.ok) return response;
  if (response.status === 401 && secret !== null && secret === localStorage.getItem(secretKey)) {
    localStorage.removeItem(secretKey); // it has been rotated
    location.reload();
  }
  const reply = await response.json().catch(() => null);
  if (!reply?.error) throw new ApiError("The hub cannot be reached.", 0); // a proxy answered in its place
  throw new ApiError(reply.error[0].toUpperCase() + reply.error.slice(1), response.status);
}

/** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
export async function call(method, path, body, timeout = 20_000) {
  const response = await request(path, { method, body: JSON.stringify(body), signal: AbortSignal.timeout(timeout) });
  return response.json();
}

/** A GET that can have to start a CLI. @param {string} path */
export const askAgent = (path) => call("GET", path, undefined, 100_000);

/** @param {string} code */
export async function pair(code) {
  localStorage.setItem(secretKey, (await call("POST", "pair", { code })).secret);
  navigator.storage?.persist?.();
}

export function newId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
