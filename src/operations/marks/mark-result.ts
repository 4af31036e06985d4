/** What `mark` and `unmark` report. Printed as it is by `-o json`: add fields freely, never rename or remove one. */
import type {MarkDetails} from '../../controllers/common/mark-details.js';
import type {DryRun} from '../../model/user-flags.js';
import type {API_VERSION} from '../../plan/types.js';
import type {MarkOperation} from './edits.js';
import type {Outlook} from './mark-plan.js';

export interface MachineResult {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  readonly result:
    'marked' | 'unmarked' | 'already-marked' | 'not-marked' | 'already-deleting' | 'failed' | 'not-attempted';
  /** The mark that was set, found or removed. */
  readonly mark: MarkDetails | null;
  readonly error: string | null;
}

export interface MarkResult extends Outlook {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'MarkResult';
  readonly operation: MarkOperation;
  readonly dryRun: DryRun;
  /** The context, or the server. */
  readonly connection: string;
  /** Null if the Machines are of several. */
  readonly namespace: string | null;
  readonly verdict: 'done' | 'refused' | 'declined' | 'failed' | 'interrupted';
  readonly machines: readonly MachineResult[];
  /** The command that does what is left. */
  readonly next: string | null;
}
