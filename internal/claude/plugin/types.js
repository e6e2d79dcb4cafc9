// The part of Claude Code's mod API that the kit's plugins use, for the type checker.

/**
 * @typedef {{ type: string, props?: { key?: string, color?: string }, children?: (Element | string)[] }} Element
 *
 * @typedef {object} Host
 * @property {Record<"every" | "after", (ms: number, run: () => void) => unknown>} clock
 * @property {{ register(spec: object): Promise<unknown> }} command
 * @property {{ set(name: string, value: string): Promise<unknown> }} env
 * @property {{ write(path: string, text: string): Promise<void>, stat(path: string): Promise<{ size: number }> }} fs
 * @property {HostProcess} process
 * @property {HostSession} session
 * @property {{ abort(turn: { turnId: string }): Promise<void> }} turn
 * @property {HostUI} ui
 *
 * @typedef {object} HostSession
 * @property {() => Promise<string>} id
 * @property {() => Promise<{ transcriptPath: string }>} info
 * @property {(session: { id: string }) => Promise<{ id?: string }>} load
 * @property {(range: { after: string }) => Promise<object>} messages
 * @property {(options: object) => Promise<object>} usage
 *
 * @typedef {object} HostProcess
 * @property {(argv: string[]) => Promise<{ stdout: string, stderr: string }>} run
 * @property {(request: { argv: string[] }) => AsyncIterable<{ stream: string, text: string }>} spawn
 *
 * @typedef {object} HostUI
 * @property {(question: string, options: string[]) => Promise<string>} ask
 * @property {(text: string | undefined) => void} status
 * @property {(pane: object) => Promise<{ isPlaced: boolean }>} open
 * @property {(pane: { id: string }) => Promise<void>} close
 * @property {(event: string) => void} invalidate
 * @property {(text: string, options?: object) => void} log
 * @property {(text: string, options: object) => void} toast
 * @property {(event: object) => Record<"Box" | "Button", (props: object) => Element>} resolve
 *
 * @typedef {($: Host, event: any, next: (event: object) => unknown) => unknown} Hook
 * @typedef {{ (event: string, hook: Hook): void, (event: string, matcher: object, hook: Hook): void }} On
 */

export {};
