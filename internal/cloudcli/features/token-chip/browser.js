/**
 * @param {string} formatted
 * @param {number} count zero when upstream has no reading
 */
export function figure(formatted, count) {
  return count > 0 ? formatted : "—";
}

/**
 * @param {string} text
 * @param {number} count
 * @param {{total?: number} | null} usage
 */
export function title(text, count, usage) {
  if (!(count > 0)) return "No reading yet: the next reply will give one";
  if (!usage?.total) return text;
  return `${text} · ${Math.round((100 * count) / usage.total)}% of ${usage.total.toLocaleString()}`;
}
