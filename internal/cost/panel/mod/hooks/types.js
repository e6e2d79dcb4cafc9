// The part of Claude Code's mod API that the sidebar uses, for the type checker.

/**
 * @typedef {{ type: string, props?: { key?: string, color?: string }, children?: (Element | string)[] }} Element
 *
 * @typedef {object} Frame One line of the feed.
 * @property {Element[]} rows
 * @property {string[]} [toasts]
 * @property {boolean} isPinned
 * @property {string} reportFile
 * @property {boolean} needsReport
 *
 * @typedef {object} Host
 * @property {{ every(ms: number, run: () => void): unknown }} clock
 * @property {{ register(spec: object): Promise<unknown> }} command
 * @property {{ set(name: string, value: string): Promise<unknown> }} env
 * @property {{ write(path: string, text: string): Promise<void> }} fs
 * @property {HostProcess} process
 * @property {{ id(): Promise<string>, usage(options: object): Promise<object> }} session
 * @property {HostUI} ui
 *
 * @typedef {object} HostProcess
 * @property {(argv: string[]) => Promise<{ stdout: string, stderr: string }>} run
 * @property {(request: { argv: string[] }) => AsyncIterable<{ stream: string, text: string }>} spawn
 *
 * @typedef {object} HostUI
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
