/** What `remove` reports. Printed as it is by `-o json`: add fields freely, never rename or remove one. */
import type {Finding} from '../../model/findings.js';
import type {DryRun} from '../../model/user-flags.js';
import type {API_VERSION, Plan} from '../../plan/types.js';

export const WAITS = ['gone', 'deleting', 'none'] as const;
export type Wait = (typeof WAITS)[number];

export type Verdict =
  | 'gone'
  | 'deleting'
  | 'written'
  | 'dry-run'
  | 'refused'
  | 'declined'
  | 'failed'
  | 'diverged'
  | 'timed-out'
  | 'interrupted';

export interface Write {
  readonly operation: 'mark' | 'scale' | 'unmark' | 'note' | 'clear-note' | 'delete';
  readonly kind: string;
  readonly name: string;
  /** These two are set for a platform's own object, which may be in another namespace. */
  readonly resource?: string;
  readonly namespace?: string;
  /** For `scale`: the JSON pointer of the count, and its change. */
  readonly path: string | null;
  readonly from: number | null;
  readonly to: number | null;
  /** `unknown`: it was sent, and the API server neither confirmed nor refused it. `not-needed`: someone else had done it meanwhile. */
  readonly state: 'not-done' | 'done' | 'not-needed' | 'unknown';
}

export interface MachineProgress {
  readonly name: string;
  readonly uid: string | null;
  readonly state: 'waiting' | 'deleting' | 'gone';
  readonly phase: string | null;
  readonly heldBy: string | null;
  /** The Pods, budgets or volumes concerned, where those are known. */
  readonly detail?: string;
  /** A normal deletion would be further by now. */
  readonly overdue?: true;
}

export interface RemovalResult {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'RemovalResult';
  readonly dryRun: DryRun;
  readonly connection: string;
  /** Null if the Machines are of several. */
  readonly namespace: string | null;
  readonly verdict: Verdict;
  readonly message: string;
  readonly plans: readonly Plan[];
  readonly refusals: readonly Finding[];
  readonly writes: readonly Write[];
  readonly machines: readonly MachineProgress[];
  /** The command that carries on, or after a divergence the one that shows where things stand. */
  readonly next: string | null;
  /** These three only for `replace`: the new Machines, and while a count is raised the command that puts it back. */
  readonly operation?: 'replace';
  readonly successors?: readonly string[];
  readonly backOut?: string | null;
}
