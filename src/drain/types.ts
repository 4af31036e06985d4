/** A forecast is printed as it is by `-o json`. Scripts depend on it: add fields freely, never rename or remove one. */

import type {Identity} from '../model/objects.js';

export type BlockerCode =
  | 'paused'
  | 'pre-drain-hook'
  | 'budget'
  | 'several-budgets'
  | 'wait-completed'
  | 'pod-stays'
  | 'pod-returns'
  | 'volume'
  | 'pre-terminate-hook'
  | 'not-checked';

export interface Blocker {
  readonly code: BlockerCode;
  /** It does hold the deletion, as opposed to may. */
  readonly sure: boolean;
  readonly kind: string | null;
  readonly namespace: string | null;
  readonly name: string | null;
  /** As `namespace/name`. */
  readonly pods: readonly string[];
  readonly message: string;
}

export type Fit = 'fits' | 'no-room' | 'unsure';
export type LostThing = 'pod' | 'job-progress' | 'empty-dir' | 'host-path' | 'ephemeral-volume' | 'persistent-volume';

export interface PodForecast extends Identity {
  readonly action: 'evict' | 'wait' | 'skip';
  readonly order: number | null;
  /** Null if nothing replaces it elsewhere. */
  readonly fit: Fit | null;
  readonly loses: readonly LostThing[];
  /** What it asks of a Node that the forecast cannot judge. */
  readonly notModelled: readonly string[];
}

export interface Forecast {
  readonly verdict: 'completes' | 'skipped' | 'blocked' | 'uncertain';
  readonly lasting: 'for-ever' | 'for-now' | 'until-timeout' | null;
  /** When the Machine goes anyway, killing the Pods that are left. Null if no timeout ends all that holds it. */
  readonly timeoutSeconds: number | null;
  /** A budget lets this Node's Pods go only a few at a time. */
  readonly serialised: boolean;
  /** For `uncertain`: at least one of these Machines is blocked, and a race decides which. */
  readonly blockedAmong: readonly string[];
  readonly blockers: readonly Blocker[];
  readonly pods: readonly PodForecast[];
  /** The PersistentVolumes that this Node can reach, and no Node that stays. */
  readonly lostVolumes: readonly string[];
  /** Those of the lost volumes that are on the Machine itself. The others outlast it, in a zone that has no Node left. */
  readonly destroyedVolumes: readonly string[];
  /** For a Node that is not drained: the budgets that allow fewer disruptions than killing its Pods makes, as `namespace/name`. */
  readonly brokenBudgets: readonly string[];
  /** What could be lost unnoticed, because objects were not read or are not in the dump. */
  readonly notChecked: readonly {readonly what: string; readonly cause: string; readonly remedy: string}[];
  /** Why no drain takes place, if none does. */
  readonly skippedBecause: string | null;
}
