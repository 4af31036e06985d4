import {decoderOf} from '../../../model/decode/decoder.js';
import {LABEL} from '../../../model/keys.js';
import {MACHINE} from '../../../model/objects.js';
import {inCluster, machinesIn, type Read} from '../../../model/reads.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {sumBy} from '../../../util/collections.js';
import {defineController} from '../../controller.js';
import {CORE_PROVIDER} from '../../release/cluster-api.js';
import {missingFromDeployment} from '../completeness.js';
import {currentSetOf} from '../current-set.js';
import {decodeMachineDeployment} from '../decode.js';
import {directDeletion} from '../direct-deletion.js';
import {controlPlaneIfRemediating, machinesOfSet, setsOfDeployment} from '../membership.js';
import {MACHINE_DEPLOYMENT, MACHINE_SET, type MachineDeployment} from '../objects.js';
import {WORKER_RULES} from '../rules.js';
import {DEPLOYMENT_UNATTENDED} from '../unattended.js';
import {atRiskInDeployment, predictDeployment} from './predict.js';
import {DEPLOYMENT_EDITS} from './template-effects.js';

export const machineDeploymentController = defineController<MachineDeployment>({
  type: MACHINE_DEPLOYMENT,
  role: 'workers',
  decoders: [decoderOf(MACHINE_DEPLOYMENT, decodeMachineDeployment)],
  reads: {
    isRequired: true,
    members: ({namespace, clusterName, selector: {labels}}) => [
      {type: MACHINE_SET, filter: {namespace, labels}, isRequired: true},
      machinesIn(inCluster(namespace, clusterName, labels)),
    ],
    followUps: [relabelledSets, machinesOfEachSet, controlPlaneIfRemediating],
  },
  provider: CORE_PROVIDER,
  countWrite: 'scale-subresource',
  templateField: 'template',
  topology: {list: 'machineDeployments', entryLabel: LABEL.topologyDeployment},
  hasDeletePolicy: true,
  ...directDeletion(setsOfDeployment, currentSetOf),
  unattended: DEPLOYMENT_UNATTENDED,
  members: (snapshot, deployment) =>
    setsOfDeployment(snapshot, deployment).flatMap((set) => machinesOfSet(snapshot, set)),
  needs: [MACHINE, MACHINE_SET],
  whatIsMissing: missingFromDeployment,
  markRules: (range) => WORKER_RULES.rulesDuring(range),
  atRisk: atRiskInDeployment,
  predict: predictDeployment,
  edits: DEPLOYMENT_EDITS,
});

/** A MachineDeployment keeps the sets it owns even if their labels no longer match. Its status gives them away. */
function relabelledSets(deployment: MachineDeployment, known: Snapshot): Read[] {
  const owned = known.controlledBy(MACHINE_SET, deployment);
  const addsUp = owned.length > 0 && sumBy(owned, (set) => set.statusReplicas) === deployment.statusReplicas;
  return deployment.hasObservedSpec && addsUp ? [] : [{type: MACHINE_SET, filter: {namespace: deployment.namespace}}];
}

/** These are new only for a set whose selector is not a narrowing of the MachineDeployment's. */
function machinesOfEachSet(deployment: MachineDeployment, known: Snapshot): Read[] {
  return setsOfDeployment(known, deployment).map(({namespace, clusterName, selector}) =>
    machinesIn(inCluster(namespace, clusterName, selector.labels)),
  );
}
