import {decoderOf} from '../../decode/decoder.js';
import {ANNOTATION} from '../../model/keys.js';
import {CLUSTER, MACHINE} from '../../model/objects.js';
import {acrossReleases} from '../common/across-releases.js';
import {reportedFreshness} from '../common/control-plane/freshness.js';
import {
  atRiskAmong,
  controlPlaneMachines,
  controlPlaneReads,
  missingFromControlPlane,
} from '../common/control-plane/members.js';
import {predictControlPlane} from '../common/control-plane/predict.js';
import {referredReads} from '../common/control-plane/referred-reads.js';
import {defineController} from '../controller.js';
import {assessRke2} from './assess.js';
import {decodeRke2ControlPlane, RKE2_CONTROL_PLANE, type Rke2ControlPlane} from './objects.js';
import {mayHaveOutdated} from './outdated.js';
import {RKE2_PROVIDER, RKE2_RULES} from './rules.js';

export const rke2Controller = defineController<Rke2ControlPlane>({
  type: RKE2_CONTROL_PLANE,
  role: 'control-plane',
  decoders: [decoderOf(RKE2_CONTROL_PLANE, decodeRke2ControlPlane)],
  reads: {
    isRequired: false,
    members: controlPlaneReads,
    inputs: referredReads(
      ({groups}, known) =>
        groups
          .filter((group) => mayHaveOutdated(known, group))
          .flatMap((group) =>
            controlPlaneMachines(known, group).filter((machine) => !reportedFreshness(group, machine)),
          ),
      ({infrastructureRef}) => [infrastructureRef],
    ),
  },
  provider: RKE2_PROVIDER,
  countWrite: 'object',
  templateField: 'machineTemplate',
  goesOneAtATime: true,
  ownHook: `${ANNOTATION.preTerminateHook}/rke2-cleanup`,
  // Dumps and Roles that were made before this kind was modelled leave it out.
  hasOpaqueStandIn: true,
  members: controlPlaneMachines,
  needs: [MACHINE, CLUSTER],
  whatIsMissing: missingFromControlPlane,
  markRules: (range) => RKE2_RULES.rulesDuring(range),
  // Its webhook checks this only from v0.18. An even count is allowed.
  whyInvalid: (_, replicas) => (replicas === 0 ? 'a control plane needs at least one Machine' : undefined),
  nextSmallerCount: ({replicas}) => Math.max(replicas - 1, 1),
  atRisk: (scaleDown) => atRiskAmong(controlPlaneMachines(scaleDown.inventory, scaleDown.group), scaleDown),
  predict: (scaleDown) =>
    acrossReleases(RKE2_RULES, scaleDown.release, (rules) =>
      predictControlPlane(scaleDown, (cluster) => assessRke2(scaleDown, cluster, rules)),
    ),
});
