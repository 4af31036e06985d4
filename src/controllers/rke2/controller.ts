import {ANNOTATION} from '../../model/keys.js';
import {defineProviderControlPlane, unmetPreflight} from '../common/control-plane/providers/define.js';
import {RKE2_CONTROL_PLANE, RKE2_PROVIDER, RKE2_RULES} from './rules.js';

export const rke2Controller = defineProviderControlPlane({
  type: RKE2_CONTROL_PLANE,
  provider: RKE2_PROVIDER,
  timeline: RKE2_RULES,
  countWrite: 'object',
  ownHook: `${ANNOTATION.preTerminateHook}/rke2-cleanup`,
  obstacles: (world) => unmetPreflight(world, world.rules.preflightConditions),
});
