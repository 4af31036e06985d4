import {controllerReferenceOwner} from './controller-reference.js';
import {externalPoolOwner} from './external-pool.js';
import {gitOpsOwner} from './gitops.js';
import type {Owner} from './owner.js';
import {parentGroupOwner} from './parent-group.js';
import {topologyOwner} from './topology.js';

/** At each link of a chain, the first of these that makes a claim is the next link. */
export const OWNERS: readonly Owner[] = [
  // Another object is in control of the group.
  parentGroupOwner,
  controllerReferenceOwner,
  // The group's labels or annotations say so.
  externalPoolOwner,
  topologyOwner,
  // Something applies the field.
  gitOpsOwner,
];
