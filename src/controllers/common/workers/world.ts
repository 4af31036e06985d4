import type {Inventory} from '../../../model/inventory.js';
import type {WorkerRules} from './rules.js';

/** What every worker rule may look at. */
export interface WorkerWorld {
  readonly inventory: Inventory;
  readonly rules: WorkerRules;
  readonly featureGates: Readonly<Record<string, boolean>>;
  /** Plans as if nothing were paused or stalled, to tell what happens on resuming. */
  readonly isResumed: boolean;
}
