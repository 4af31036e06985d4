/** Who says what a change does to a group, beside its controller. The topology's engine is here alone, so that only `diff` loads it. */

import type {Effect} from '../model/manifest-change.js';
import type {GroupUnderChange} from './count-effects.js';
import {OWNERS} from './registry.js';
import {topologyEffects} from './topology/topology-effects.js';

export const JUDGES: readonly ((subject: GroupUnderChange) => Effect[])[] = [
  ...OWNERS.flatMap(({edits}) => edits?.effectsOn ?? []),
  topologyEffects,
];
