// What the chip says. cloudcli-cost words it; this only judges whether those words still hold.

/** @typedef {{text: string, details: string[], alarm?: boolean, expires?: string}} Chip */

/**
 * @param {string} reason
 * @returns {Chip}
 */
export function unknown(reason) {
  return { text: "today —", details: [reason] };
}

/**
 * @param {{generatedAt: string, chip: Chip}} report
 * @param {number} now by the server's clock
 * @returns {Chip}
 */
function chipOf({ generatedAt, chip }, now) {
  if (now < Date.parse(chip.expires ?? "")) return chip;
  const written = new Date(generatedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return unknown(`The last report, of ${written}, is out of date. cloudcli-cost writes a new one.`);
}

/**
 * Resolves to null when the Cost tab is not installed.
 * @param {(file: string) => Promise<Response>} fetchAsset
 * @returns {Promise<Chip | null>}
 */
export async function loadChip(fetchAsset) {
  try {
    const response = await fetchAsset("cost.json");
    if (response.ok) return chipOf(await response.json(), Date.parse(response.headers.get("Date") ?? "") || Date.now());
    if (response.status !== 404) return unknown(`The report could not be loaded (HTTP ${response.status}).`);
    return (await fetchAsset("manifest.json")).ok ? unknown("There is no report yet. cloudcli-cost writes one.") : null;
  } catch {
    return unknown("The report could not be loaded.");
  }
}
