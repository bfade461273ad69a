// What the server sends. Only the fields that the page uses are here.

export interface Spread { median: number; p90: number; total: number }
export interface Spent { ms: number; tokens_written: number; tokens_read: number }
export interface Totals { calls: number; failed: number; stopped: number; success_rate: number; duration_ms: Spread; bytes_out: Spread; spent: Spent }

export interface Stats extends Totals {
  steps: number;
  unknown: number;
  healed: number;
  expect_checked: number;
  expect_missed: number;
  by_tool: (Totals & { tool: string })[];
  by_site: (Totals & { host: string })[];
  failure_modes: { failure_mode: string; calls: number; top_host: string; remedy: string; spent: Spent }[];
  failed_sites: { host: string; calls: number; spent: Spent }[];
  missed_expect: { host: string; step_kind: string; steps: number }[];
  quarters: { start: string; calls: number; failed: number; stopped: number }[];
  warnings: string[];
  advice: { finding: string; change: string; saves_calls: number; saves_bytes: number; saves_ms: number }[];
}

export interface Context extends Spread { steps: number; reread_share: number }

export interface Measure {
  main: Context;
  runner: Context;
  ratio: number | null;
  breakdown: (Context & { server: string; model: string; dollars: number | null; dollars_per_step: number | null; unpriced_steps: number })[];
  dollars: number;
  unpriced_steps: number;
  prices_as_of: string;
  quarters: { start: string; tokens: number; main_dollars: number; runner_dollars: number }[];
  warnings: string[];
}

export interface Option { key: string; words: string; p: number | null }
export interface Answer { question: string; type: string; noul?: number; choice?: string; score?: number; options: Option[] }
export interface Reply { model: string; worded: Answer[]; usage: { input_tokens: number }; cost_usd: number }
export interface Model { name: string; about: string; file: string; bytes: number; to_download: number; present: boolean; running: boolean }
export interface Setup { model: string; running: boolean; stage: string; done: number; total: number; note: string; error: string }
export interface Models { models: Model[]; setup: Setup }
export interface Judge { stopped?: boolean; kind: string; url: string; local: boolean; bar: number; why: string }

export interface RunHead { kind: "flow" | "goal"; id: string; title: string; status: string; reason: string; began: string; ms: number; step_count: number; cost_usd: number }
export interface Run extends RunHead { facts: [string, string][]; total_steps: number; steps: Step[] }
export interface Step { text: string; status: string; url: string; notes: string[]; content: string; picture: string; answers: Answer[] | null }
export interface Runs { runs: RunHead[]; problems: string[] }
export interface Job { running: boolean; error: string; run: Run | null }

export interface Flow {
  name: string;
  description: string;
  problem: string;
  vars: { name: string; default: string | null; concealed: boolean }[];
  steps: string[];
  last_run: RunHead | null;
}

export interface Goals extends Runs { max_steps: number; budget_usd: number; max_ms: number }
export interface Report { ok: boolean; version: string; checks: { name: string; ok: boolean; detail: string }[] }

export interface Setting {
  name: string;
  value: string;
  source: string;
  variable: string;
  group: string;
  help: string;
  is_list: boolean;
  choices: string[] | null;
  stored: string[] | null;
  hidden: boolean;
  shut: string;
}

export interface Change { before: Setting; after: Setting; same: boolean }

export type Content = Node | string | false | null | undefined | Content[];

export interface Session { id: string; command: string; folder: string; pid: number; began: string; url: string; questions: number }
export interface LiveTab { id: string; url: string; lent: boolean; asked: boolean; popup: boolean }
export interface LiveStep { number: number; text: string; ended: boolean; error: string }
export interface Dialog { type: string; message: string; default: string }
export interface Question { id: string; topic: string; text: string; choices?: string[] }
export interface State { tabs: LiveTab[]; tab: LiveTab | null; dialog: Dialog | null; problems: string[]; steps: LiveStep[]; questions: Question[] }
export interface Update { state?: State; picture?: { png: string }; error?: string }

/** What the page sends of a person's doing. */
export interface Input {
  type: "pointerdown" | "pointermove" | "pointerup" | "wheel" | "keydown" | "keyup" | "composed" | "paste" | "accept" | "dismiss" | "back" | "reload" | "close";
  x?: number;
  y?: number;
  button?: number;
  buttons?: number;
  clicks?: number;
  dx?: number;
  dy?: number;
  key?: string;
  code?: string;
  key_code?: number;
  text?: string;
  modifiers?: string[];
}
