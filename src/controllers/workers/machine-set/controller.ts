import {decoderOf} from '../../../model/decode/decoder.js';
import {isSameKind} from '../../../model/kinds.js';
import {controllingReference, MACHINE} from '../../../model/objects.js';
import {inCluster, machinesIn, type Read} from '../../../model/reads.js';
import {defineController} from '../../controller.js';
import {NO_ROLLOUTS} from '../../edit-rules.js';
import {CORE_PROVIDER} from '../../release/cluster-api.js';
import {missingFromSet} from '../completeness.js';
import {decodeMachineSet} from '../decode.js';
import {directDeletion} from '../direct-deletion.js';
import {controlPlaneIfRemediating, deploymentOfSet, machinesOfSet} from '../membership.js';
import {MACHINE_DEPLOYMENT, MACHINE_SET, type MachineSet} from '../objects.js';
import {WORKER_RULES} from '../rules.js';
import {SET_UNATTENDED} from '../unattended.js';
import {atRiskInSet, predictSet} from './predict.js';

export const machineSetController = defineController<MachineSet>({
  type: MACHINE_SET,
  role: 'workers',
  decoders: [decoderOf(MACHINE_SET, decodeMachineSet)],
  reads: {isRequired: true, members: readsOfSet, followUps: [controlPlaneIfRemediating]},
  provider: CORE_PROVIDER,
  countWrite: 'scale-subresource',
  templateField: 'template',
  hasDeletePolicy: true,
  ...directDeletion<MachineSet>(
    (_, set) => [set],
    (_, set) => set,
  ),
  unattended: SET_UNATTENDED,
  members: machinesOfSet,
  parent: deploymentOfSet,
  needs: [MACHINE],
  whatIsMissing: missingFromSet,
  markRules: (range) => WORKER_RULES.rulesDuring(range),
  atRisk: atRiskInSet,
  predict: predictSet,
  edits: {...NO_ROLLOUTS, clampsDroppedCountFrom: 'v1.7.0'},
});

/** Marks are judged by the whole MachineDeployment, so its other sets and their Machines are read too. */
function readsOfSet(set: MachineSet): Read[] {
  const {namespace, clusterName, selector} = set;
  const owner = controllingReference(set);
  const siblings = inCluster(namespace, clusterName);
  return [
    machinesIn(owner ? siblings : inCluster(namespace, clusterName, selector.labels)),
    {type: MACHINE_SET, filter: siblings},
    {
      type: MACHINE_DEPLOYMENT,
      filter: owner && isSameKind(owner, MACHINE_DEPLOYMENT) ? {namespace, name: owner.name} : siblings,
    },
  ];
}
