/** A control plane that is not modelled, or could not be read. All that is known of it is its Cluster's reference. */
import {notChecked} from '../../advice/finding.js';
import type {Inventory} from '../../model/inventory.js';
import {CONTROL_PLANE_GROUP, targetName, typeReferredTo} from '../../model/kinds.js';
import type {Cluster, Group, Reference} from '../../model/objects.js';
import type {StringMap} from '../../util/json.js';
import {controlPlaneMachines, controlPlaneReads} from '../common/control-plane/members.js';
import {PLAIN_MARK_RULES} from '../common/marks.js';
import {CORE_PROVIDER} from '../common/release/cluster-api.js';
import {leftToProvider} from '../common/unranked.js';
import {defineController} from '../controller.js';

const CONTROL_PLANE_NOTES: StringMap = {
  RKE2ControlPlane: 'Recent releases take marked Machines first.',
  KThreesControlPlane: 'Recent releases take marked Machines first.',
  TalosControlPlane: 'Recent releases take marked Machines first, and ignore failure domains.',
  K0sControlPlane: 'It ignores marks.',
};

export const opaqueController = defineController<Group>({
  type: typeReferredTo({apiGroup: CONTROL_PLANE_GROUP, kind: 'ControlPlane'}),
  role: 'control-plane',
  decoders: [],
  reads: {isRequired: false, members: controlPlaneReads},
  provider: CORE_PROVIDER,
  countWrite: 'none',
  templateField: 'machineTemplate',
  members: controlPlaneMachines,
  needs: [],
  markRules: () => [PLAIN_MARK_RULES],
  atRisk: () => [],
  predict: ({inventory, group}) => {
    const prediction = leftToProvider(controlPlaneMachines(inventory, group), group.type.kind, CONTROL_PLANE_NOTES);
    // Only a kind that has a module is ever asked for, and so can have a gap.
    const gap = inventory.gap(group.type);
    const unread = gap ? [notChecked(`${targetName(group)} itself, which a prediction needs`, gap)] : [];
    return {...prediction, findings: [...prediction.findings, ...unread]};
  },
});

export function opaqueControlPlane(
  inventory: Inventory,
  {namespace, name: clusterName}: Cluster,
  reference: Reference,
): Group {
  const replicas = controlPlaneMachines(inventory, {namespace, clusterName}).length;
  return {
    type: typeReferredTo(reference),
    apiVersion: '',
    namespace,
    name: reference.name,
    uid: '',
    resourceVersion: undefined,
    createdAt: undefined,
    deletedAt: undefined,
    labels: {},
    annotations: {},
    owners: [],
    conditions: {oldStyle: [], newStyle: []},
    clusterName,
    replicas,
    statusReplicas: replicas,
    readyReplicas: 0,
    hasObservedSpec: false,
    templateMetadata: {labels: {}, annotations: {}},
    replicaManagers: undefined,
    version: undefined,
    runningVersion: undefined,
  };
}
