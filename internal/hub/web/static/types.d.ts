// What the hub's API sends. The Go types of the same names define it.

export interface Choice {
  id: string;
  label: string;
  detail?: string;
}

export interface Setup {
  agents: { name: string; modes: Choice[]; missing: string }[];
  defaultMode: string;
  home: string;
  notifies: string;
  maxUpload: number;
  maxAttachments: number;
}

export interface Holder {
  place: string;
  working: boolean;
}

export interface View {
  id: string;
  agent: string;
  dir: string;
  title: string;
  named?: boolean;
  model: string;
  effort?: string;
  mode: string;
  archived: boolean;
  notify: boolean;
  updated: string;
  state: "idle" | "running" | "waiting" | "stopping" | "background";
  outcome?: string;
  question?: boolean;
  unread?: boolean;
  holder?: Holder;
  resume?: string;
  context?: { used: number; size: number };
  trouble?: string;
}

export interface Tool {
  name: string;
  subject?: string;
  path?: boolean;
  input?: string;
  diff?: string;
  nested?: boolean;
}

export interface Question {
  text: string;
  choices?: Choice[];
  multi?: boolean;
  free?: boolean;
}

export interface File {
  verb: string;
  path: string;
  diff?: string;
  note?: string;
}

export interface Ask {
  title: string;
  tool?: Tool;
  details?: { label?: string; text: string }[];
  files?: File[];
  note?: string;
  questions?: Question[];
  options: { id: string; label: string; allows?: boolean }[];
}

export interface Item {
  kind: string;
  at: number;
  id?: string;
  text?: string;
  html?: string;
  tail?: string;
  extends?: boolean;
  failed?: boolean;
  files?: string[];
  tool?: Tool;
  ask?: Ask;
  outcome?: string;
  time?: string;
}

export interface Batch {
  items: Item[];
  start: number;
  end: number;
  fresh?: boolean;
  earlier?: boolean;
}

export interface Update {
  build?: string;
  notifies?: string;
  sessions?: View[];
  removed?: string[];
  transcript?: Batch;
}

export interface Bar {
  label: string;
  used: number | null;
  elapsed: number | null;
  pace: string;
  resets?: string;
  note?: string;
}

export interface Card {
  name: string;
  bars: Bar[];
  counts?: { label: string; tokens: number }[];
  note?: string;
  asOf?: string;
  loading?: boolean;
}

export interface Repos {
  repositories: { root: string; checkouts: { path: string; branch: string }[] }[];
  roots: string[];
  scanning: boolean;
}

export interface Saved {
  id: string;
  dir: string;
  title: string;
  updated: string;
  holder?: Holder;
}

export interface Draft {
  text: string;
  files: string[];
}
