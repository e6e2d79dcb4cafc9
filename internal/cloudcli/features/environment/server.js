// Chats, the Shell tab and git all get a copy of process.env, and a copy has only what can be enumerated.
// The launcher also preloads this file by itself, so it needs nothing of upstream's or the kit's.

/**
 * From now on only the server can see these variables, the kit's own, and any that it adds.
 * @param {string[]} names
 */
export function hide(names) {
  const real = process.env;
  const variables = { ...real };
  for (const name of Object.keys(real)) {
    if (!names.includes(name) && !name.startsWith("CLOUDCLI_KIT_")) continue;
    Object.defineProperty(variables, name, { enumerable: false });
    delete real[name];
  }
  process.env = new Proxy(variables, {
    // A new property is not enumerable, and one that exists stays as it was.
    set: (target, name, value) =>
      Reflect.defineProperty(target, name, { value: String(value), writable: true, configurable: true }),
  });
}
