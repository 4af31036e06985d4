import type {Inventory} from '../../model/inventory.js';
import type {Policy} from '../../model/objects.js';
import type {Ownership} from '../../owners/ownership.js';
import type {Group} from '../groups.js';
import type {Release} from './release/detect.js';

/** One question: what happens to this group at this count? */
export interface ScaleDown<G extends Group = Group> {
  readonly inventory: Inventory;
  readonly group: G;
  readonly release: Release;
  readonly ownership: Ownership;
  readonly desired: number;
  /** False for the default count. Nobody is warned about a number they did not ask for. */
  readonly isCountAskedFor: boolean;
  readonly policy: Policy | undefined;
}
