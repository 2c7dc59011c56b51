// The answers of the game, which `src/views` writes.

interface Status {
  frame: number;
  entities: number;
  paused: boolean;
  /** Set while the game waits within a frame. */
  nextSystem: string | null;
  switchedOff: number;
  isRecording: boolean;
  recorded: Span | null;
  abandoned: Span | null;
  imported: Span | null;
  /** How many steps have been recorded since the end of the newest frame. */
  openSteps: number;
  bytes: number;
  maxBytes: number;
}

/** The first frame and the last. */
type Span = [number, number];

interface Schema {
  world: string;
  entries: { name: string; isComponent: boolean; editable: boolean; hasDefault: boolean; isLink: boolean }[];
  /** For each thing that the world cannot do, what that needs. */
  lacks: Record<"cloning" | "diff" | "saving", string | null>;
}

/** What every view is drawn from. */
interface Context {
  status: Status;
  schema: Schema;
  place: URLSearchParams;
  /** The recorded frame that is shown, or null for the live world. */
  frame: number | null;
}

interface Value {
  kind: string;
  text: string;
  parts: { label: string; isId: boolean; value: Value }[];
}

/** A part of a component or, without an entity, of a resource. */
interface Spot {
  entity: string | null;
  entry: string;
  path: string[];
}

interface Change {
  path: string[];
  before: Value | null;
  after: Value | null;
}

interface Row {
  id: string;
  name: string | null;
  components: string[];
  disabled: boolean;
  isLinked: boolean;
}

interface Entities {
  total: number;
  rows: Row[];
  counts: [string, number][];
  pageSize: number;
}

interface LinkEnd {
  entry: string;
  end: string;
  total: number;
  skip: number;
  rows: Row[];
}

/** A component or a resource. One that links entities has no value. */
interface Held {
  name: string;
  editable: boolean;
  value: Value | null;
}

interface Inspected {
  name: string | null;
  disabled: boolean;
  components: Held[];
  links: LinkEnd[];
}

interface Events {
  name: string;
  kept: number;
  editable: boolean;
  example: string | null;
  newest: [number, Value][];
}

interface System {
  label: string;
  name: string;
  depth: number;
  section: string;
  isSchedule: boolean;
  stage: number | null;
  waits: string | null;
  reads: string[];
  writes: string[];
  /** Null for what cannot be switched off. */
  on: boolean | null;
  milliseconds: number | null;
  runs: number;
}

interface Memory {
  entries: { name: string; kind: string; count: number; bytes: number; transient: boolean; alwaysCopied: boolean }[];
  overhead: number;
  total: number;
  blocks: number;
  scattered: number;
  blocksPerCell: number;
  cells: number[];
}

interface ChangeGroup {
  title: string;
  rows: { entity?: string | null; entry?: string; changes?: Change[]; event?: Value }[];
  hasMore: boolean;
}

interface Writers {
  frame: number;
  writers: { system: string; changes: Change[] }[];
  isCutShort: boolean;
}

interface Search {
  desync: { frame: number; system: string | null; entity: string | null; what: string; change: Change } | null;
  compared: Span;
  isCutShort: boolean;
}

type Child = Node | string | number | null | undefined | false | Child[];
