import os from "node:os";

const keepMs = 10 * 60_000;

/** @type {{query: Claude.StartQuery, findCLI: (named?: string) => string}} */
let sdk;
/** @type {{at: number, commands: Promise<object[]>} | undefined} */
let cached;

/** @param {typeof sdk} parts */
export function connect(parts) {
  sdk = parts;
}

/**
 * @param {Upstream.App} app
 * @param {Upstream.Handler} authenticate
 */
export function route(app, authenticate) {
  app.get("/api/kit/commands", authenticate, async (_request, response) => {
    if (!cached || Date.now() - cached.at > keepMs) cached = { at: Date.now(), commands: ask() };
    try {
      response.json(await cached.commands);
    } catch (error) {
      cached = undefined;
      response.status(502).json({ error: `Claude Code did not list its commands: ${error}` });
    }
  });
}

async function ask() {
  const abortController = new AbortController();
  const timeout = setTimeout(() => abortController.abort(), 20_000);
  // The CLI answers a bare /model itself, and its first frame says which commands need a terminal.
  // With no settings it runs no hooks and starts no MCP servers; upstream lists skills and custom commands.
  const cli = sdk.query({
    prompt: "/model",
    options: {
      pathToClaudeCodeExecutable: sdk.findCLI(process.env.CLAUDE_CLI_PATH),
      cwd: os.homedir(),
      settingSources: [],
      strictMcpConfig: true,
      persistSession: false,
      abortController,
    },
  });
  try {
    const commands = await cli.supportedCommands();
    /** @type {string[]} */
    let terminalOnly = [];
    for await (const frame of cli) terminalOnly = frame.terminal_slash_commands ?? terminalOnly;
    return commands.filter(({ name }) => !name.startsWith("_") && !terminalOnly.includes(name));
  } finally {
    clearTimeout(timeout);
  }
}
