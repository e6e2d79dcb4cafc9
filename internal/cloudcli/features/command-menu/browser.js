import { fetchSignedIn } from "../shared/signed-in.js";

/**
 * @param {{name: string}[]} menu
 * @param {string} provider
 */
export async function withCLICommands(menu, provider) {
  if (provider !== "claude") return menu;
  const response = await fetchSignedIn("/api/kit/commands");
  if (!response.ok) throw new Error(await response.text());
  /** @type {{name: string, description: string, argumentHint?: string}[]} */
  const commands = await response.json();

  const taken = new Set(menu.map(({ name }) => name));
  const added = commands.map(({ name, description, argumentHint }) => ({
    name: `/${name}`,
    description: argumentHint ? `${description} ${argumentHint}` : description,
    namespace: "builtin",
    // The app inserts a skill into the composer, and would try to execute any other type itself.
    type: "skill",
  }));
  return [...menu, ...added.filter(({ name }) => !taken.has(name))];
}
