// Figures as the chat's rows give them, on the server and in the browser alike.

/**
 * As in "56s", "2m 56s" or "1h 4m".
 * @param {number} ms
 */
export function duration(ms) {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/**
 * As in "950", "2.6k", "725k" or "1.2M".
 * @param {number} tokens
 */
export function tokenCount(tokens) {
  return new Intl.NumberFormat("en", { notation: "compact" }).format(tokens).replace("K", "k");
}
