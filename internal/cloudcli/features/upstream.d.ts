// The values that features get from CloudCLI and from Claude Code. Only the fields that a feature touches are here.

/** CloudCLI's. */
declare namespace Upstream {
  // On the socket.

  interface Socket {
    OPEN: number;
    readyState: number;
    send(text: string): void;
    once(event: "close", listener: () => void): void;
  }

  /** A frame from a tab. */
  interface Request {
    type: string;
    sessionId: string;
    content?: string;
    /** The message that an edit replaces. */
    anchorId?: string;
    options?: Options;
    sessions?: { sessionId?: unknown }[];
  }

  interface Settings {
    permissionMode?: string;
    toolsSettings?: Record<string, unknown>;
    skipPermissions?: boolean;
    model?: string;
    effort?: string;
  }

  /** What comes with a message. The server adds the chat's id, and sorts the attachments. */
  interface Options extends Settings {
    sessionId: string;
    sessionSummary?: string;
    cwd?: string;
    attachments?: Attachment[];
    images?: Attachment[];
    files?: Attachment[];
    resumeAnchorId?: string;
    resumeFromScratch?: boolean;
  }

  interface Attachment {
    path: string;
    name?: string;
    mimeType?: string;
  }

  /** A frame to a tab, and a row of a chat, live or from history. */
  interface Frame extends KitFields {
    id: string;
    kind: string;
    sessionId: string;
    timestamp: string;
    provider?: string;
    role?: string;
    content?: string;
    seq?: number;
    aborted?: boolean;
    isProcessing?: boolean;
    parentToolUseId?: string;
    transcriptAnchorId?: string;
  }

  /** What the kit's features add to a frame. */
  interface KitFields {
    kit?: Drawing;
    /** The row holds only until the next one that replaces its key. */
    standing?: boolean;
    replaces?: string;
    /** The texts of the bubbles that the composer drew, and that this frame accounts for. */
    settles?: string[];
    returned?: import("./turns/message.js").Returned;
    received?: string;
    streamBegins?: boolean;
  }

  /** How a row is drawn. Beside its type it has the fields of that type. */
  interface Drawing {
    type: string;
    state: string;
    outcome: string;
    reason: string;
    text: string;
    lines: string[];
    changes: string;
    waiting?: boolean;
    since?: number;
    until?: number;
    summary?: string;
    replaces?: string;
    anchorId?: string;
    details?: { label: string; text?: string };
  }

  // On the server.

  interface Session {
    session_id: string;
    provider: string;
    provider_session_id: string | null;
    forked_from_session_id: string | null;
    custom_name: string | null;
    project_path: string;
    jsonl_path: string | null;
    model: string | null;
    effort: string | null;
  }

  interface SessionsDb {
    getAllSessions(): Session[];
    getSessionById(id: string | null): Session | null;
    getSessionByProviderSessionId(id: string): Session | null;
    getSessionsByProjectPathIncludingArchived(path: string): Session[];
    getSessionsByProjectPathPage(path: string, limit: number, offset: number): Session[];
    countSessionsByProjectPath(path: string): number;
    createAppSession(id: string, provider: string, projectPath: string, name: string): void;
    setSessionModel(id: string, model: string): void;
    setSessionEffort(id: string, effort: string): void;
    updateSessionCustomName(id: string, name: string): void;
  }

  interface Project {
    project_id: string;
    project_path: string;
    custom_project_name: string | null;
    isStarred: number;
    isArchived: number;
  }

  interface ProjectsDb {
    getProjectPaths(): Project[];
    getProjectPath(path: string): Project | null;
    getProjectById(id: string): Project | null;
    getProjectPathById(id: string): string | null;
    updateProjectIsStarredById(id: string, isStarred: boolean): void;
    updateCustomProjectNameById(id: string, name: string | null): void;
  }

  /** better-sqlite3's. A plucked row is its first column. */
  interface Connection {
    prepare(sql: string): {
      run(...values: unknown[]): void;
      pluck(): { get(...values: unknown[]): string | undefined; all(...values: unknown[]): string[] };
    };
    transaction<T>(work: () => T): () => T;
  }

  /** From busy to `complete`. */
  interface Run {
    appSessionId: string;
    provider: string;
    status: string;
    events: Frame[];
    writer: Writer;
  }

  /** Sends a run's frames. Its session id is the CLI's. */
  interface Writer {
    userId?: unknown;
    isWebSocketWriter?: boolean;
    send(frame: object): void;
    sendComplete(outcome: { exitCode: number; aborted: boolean }): void;
    getSessionId(): string | null;
    setSessionId(id: string): void;
  }

  /** A provider's lookups. */
  interface Context {
    resolveResumeModel(sessionId: string, requested?: string): Promise<string | undefined>;
    getProviderModels(): Promise<unknown>;
    normalizeMessage(row: object): Frame[];
  }

  type AppError = new (message: string, options: { statusCode: number }) => Error;

  /** All the names that seams hand to hooks. A hook has those that its own seams name. */
  interface Scope {
    sessionsDb: SessionsDb;
    projectsDb: ProjectsDb;
    getConnection(): Connection;
    chatRunRegistry: {
      getRun(sessionId: string): Run | undefined;
      isProcessing(sessionId: string): boolean;
      startRun(input: { provider: string; [field: string]: unknown }): Run | null;
    };
    pendingToolApprovals: Map<string, { _sessionId?: string }>;
    MAX_BUFFERED_EVENTS_PER_RUN: number;
    AppError: AppError;
    isClaudeSDKSessionActive(sessionId?: string): boolean | undefined;
    buildPromptMessages(text: string, images?: Attachment[], files?: Attachment[], cwd?: string): Promise<Claude.Row[]>;
    mapCliOptionsToSDK(options: Settings & { effortModels?: unknown }): Claude.Options;
    createNormalizedMessage(fields: object): Frame;
    onUpdate(event: "change", file: string, provider: string): Promise<void>;
    notifyRunStopped(about: object): void;
    notifyRunFailed(about: object): void;
    notifyBackgroundWorkCompleted(about: object): void;
    createRouteHandler(answer: Handler, logger: unknown): Handler;
    readRequiredString(value: unknown, name: string): string;
    normalizeSessionPagination(page: object): { limit: number; offset: number };
    mapSessionRowToSummary(session: Session): { id: string; lastActivity: string };
  }

  interface FileService {
    readTextFile(projectId: string, path: string): Promise<object>;
    openFile(projectId: string, path: string): Promise<object>;
    listProjectFiles(projectId: string, options: object): Promise<import("./links/files.js").TreeEntry[]>;
  }

  /** Express's. */
  interface App {
    use(path: string, ...handlers: Handler[]): App;
    get(path: string | RegExp, ...handlers: Handler[]): App;
    post(path: string, ...handlers: Handler[]): App;
    patch(path: string, ...handlers: Handler[]): App;
  }

  type Handler = (
    request: import("node:http").IncomingMessage & {
      path: string;
      body: unknown;
      query: Record<string, unknown>;
      params: Record<string, string>;
      acceptsEncodings(name: string): string | false;
    },
    response: Reply,
    next: (error?: unknown) => void,
  ) => unknown;

  type Reply = import("node:http").ServerResponse & {
    set(headers: Record<string, string>): Reply;
    status(code: number): Reply;
    type(extension: string): Reply;
    vary(header: string): void;
    json(body: unknown): void;
    send(body: Uint8Array): void;
    sendStatus(code: number): void;
  };

  // In the browser.

  /** Holds each chat's rows: those from history, and the live ones beside them. */
  interface Store {
    getSessionSlot(
      sessionId: string,
    ): { realtimeMessages: Frame[]; serverMessages: Frame[]; status: string; hasMore: boolean } | undefined;
    fetchFromServer(sessionId: string, page: { limit: number | null; offset: number }): Promise<unknown>;
    appendRealtime(sessionId: string, row: object): void;
  }

  interface Api {
    readFile(projectId: string, path: string): Promise<Response>;
    readFileBlob(projectId: string, path: string): Promise<Response>;
    saveFile(projectId: string, path: string, text: string): Promise<Response>;
    projectSessions(projectId: string, page: { limit: number }): Promise<Response>;
    sessionDetails(sessionId: string): Promise<Response>;
    recentConversations(page: { limit: number; offset: number }): Promise<Response>;
  }

  /** A project as the page holds it. */
  interface ShownProject {
    projectId: string;
    path: string;
    fullPath: string;
    displayName: string;
  }

  interface Element<Props = object> {
    props: Props;
  }

  type Jsx = (type: unknown, props: object, key?: string) => Element;

  interface React {
    Fragment: unknown;
    createElement(...typePropsAndChildren: unknown[]): Element;
    cloneElement(element: Element, props: object, ...children: unknown[]): Element;
    createContext(initial: null): { Provider: unknown; Consumer: unknown };
    useState<T>(initial: T | (() => T)): [T, (next: T | ((old: T) => T)) => void];
    useRef<T>(initial: T): { current: T };
    useMemo<T>(make: () => T, inputs: unknown[]): T;
    useCallback<T>(callback: T, inputs: unknown[]): T;
    useEffect(effect: () => unknown, inputs?: unknown[]): void;
    useLayoutEffect(effect: () => unknown, inputs?: unknown[]): void;
  }

  /** CodeMirror's. */
  interface EditorView {
    state: { doc: { lines: number; line(number: number): { from: number; to: number } } };
    constructor: { scrollIntoView(position: number, options: object): unknown };
    dispatch(change: object): void;
  }
}

/** Claude Code's, through its SDK. */
declare namespace Claude {
  /** A live frame or a transcript's row. They spell some fields differently, and each type has only a few.
   * One that is not optional here is on every row of the type that it belongs to. */
  interface Row {
    type?: string;
    subtype: string;
    uuid: string;
    parentUuid: string;
    timestamp?: string;
    session_id: string;
    sessionId: string;
    parent_tool_use_id?: string | null;
    /** What wrote it: "cli" is a terminal, and "sdk-ts" a program such as CloudCLI. */
    entrypoint?: string;
    toolEndsTurn?: unknown;
    isSidechain?: boolean;
    isMeta?: boolean;
    isSynthetic?: boolean;
    isCompactSummary?: boolean;
    origin?: { kind: string };
    message?: {
      id?: string;
      stop_reason?: string | null;
      role?: string;
      model?: string;
      content?: string | Block[];
      usage?: Usage;
    };
    requestedModel?: string;
    error?: string;
    content: string;
    attachment?: Pick<Row, "type" | "isMeta" | "origin"> & {
      commandMode?: string;
      prompt?: string | Block[];
      source_uuid?: string;
    };
    event?: {
      type?: string;
      usage?: Usage;
      content_block?: Block;
      delta?: { type?: string; text?: string; stop_reason?: string | null };
    };
    tool_use_result?: ToolResult;

    // Of system rows.
    status?: string | null;
    model: string;
    permissionMode?: string;
    level?: string;
    prevent_continuation?: boolean;
    preventContinuation?: boolean;
    prompt_submit_outcome?: { kind: string };
    fallback_model?: string;
    fallbackModel?: string;
    terminal_slash_commands?: string[];
    user_message_uuid: string;

    // Of a call to the model that will be made again.
    attempt?: number;
    max_retries?: number;
    error_status?: number | null;

    // Of a last-prompt row, which says where a process had got to.
    leafUuid?: string | null;
    explicit?: boolean;

    // Of a slash command, and of a message on its way in.
    local_command_source?: string;
    local_command_run?: { command: string; args: string };
    commandRun?: { command: string; args: string };
    command_uuid: string;
    state: string;

    // Of a compaction. The kit adds the summary.
    logicalParentUuid?: string;
    compact_result?: string;
    compact_error?: string;
    compact_metadata?: Compaction;
    compactMetadata?: Compaction;
    summary?: string;

    // Of background work.
    task_id: string;
    tool_use_id: string;
    tasks: { task_id: string; task_type: string; description: string; start_time?: number; ambient?: boolean }[];

    // Of a turn's result.
    is_error?: boolean;
    errors?: string[];
    result?: string;
    num_turns?: number;
    usage?: Usage;
    modelUsage?: Record<string, { contextWindow: number }>;
  }

  interface Block {
    type: string;
    text?: string;
    id: string;
    name: string;
    tool_use_id: string;
    input?: {
      command?: string;
      file_path?: string;
      run_in_background?: boolean;
      timeout?: number;
      reason?: string;
      prompt?: string;
    };
  }

  interface ToolResult {
    id: string;
    taskId?: string;
    persistent?: boolean;
    timeoutMs?: number;
    stopped?: boolean;
    recurring?: boolean;
    scheduledFor?: number;
    nextFireAt?: number;
    worktreePath?: string;
    originalCwd?: string;
  }

  interface Usage {
    type?: string;
    input_tokens?: number;
    output_tokens?: number;
    cache_creation_input_tokens?: number;
    cache_read_input_tokens?: number;
    iterations?: Usage[];
  }

  interface Compaction {
    trigger?: string;
    messagesSummarized?: number;
    pre_tokens?: number;
    preTokens?: number;
    post_tokens?: number;
    postTokens?: number;
    duration_ms?: number;
    durationMs?: number;
  }

  /** What a process is started with. */
  interface Options {
    cwd?: string;
    env: Record<string, string | undefined>;
    permissionMode?: string;
    allowedTools: string[];
    disallowedTools: string[];
    model: string;
    effort?: string;
    settings?: { ultracode?: boolean; env?: object };
    canUseTool(...request: unknown[]): Promise<unknown>;
  }

  type StartQuery = (input: { prompt: unknown; options: object }) => Query;

  /** A running process. */
  interface Query extends AsyncIterable<Row> {
    initializationResult(): Promise<unknown>;
    supportedCommands(): Promise<{ name: string }[]>;
    setPermissionMode(mode: string): Promise<void>;
    setModel(model?: string): Promise<void>;
    applyFlagSettings(settings: object): Promise<void>;
    interrupt(options: { cancelQueued: boolean }): Promise<unknown>;
    stopTask(id: string): Promise<void>;
    close(): void;
  }

  /** What the SDK throws. It sets one of these when the process has gone, and none when it has refused. */
  interface Failure extends Error {
    exitCode?: number;
    signal?: string;
    transportError?: unknown;
  }
}
