/** A control plane that is not modelled, or could not be read. All that is known of it is its Cluster's reference. */
import {finding, notChecked} from '../../model/findings.js';
import {CONTROL_PLANE_GROUP, isSameKind, targetName, typeReferredTo} from '../../model/kinds.js';
import {
  type Cluster,
  controllingReference,
  type Group,
  type Machine,
  NO_PROVENANCE,
  type Reference,
} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {controlPlaneMachines, controlPlaneReads} from './members.js';
import {rollsByItsOwnRules} from '../edit-rules.js';
import {PLAIN_MARK_RULES} from '../../model/marks.js';
import {PLAIN_PREDICTION} from '../prediction.js';
import {CORE_PROVIDER} from '../release/cluster-api.js';
import {leftToProvider} from '../prediction.js';
import {MACHINE_SET} from '../workers/objects.js';
import {defineController} from '../controller.js';

const HOSTED = /^(Kamaji|K0smotron|Hosted|\w+Managed|ROSA|ARO)ControlPlane$/;

/** Rancher labels the Machines of some pools as control plane, but their MachineSets delete them. */
function membersOf(snapshot: Snapshot, group: Pick<Group, 'namespace' | 'clusterName'>): Machine[] {
  return controlPlaneMachines(snapshot, group).filter(
    (machine) => !isSameKind(controllingReference(machine), MACHINE_SET),
  );
}

function whyNoMembers({type: {kind}}: Group): string {
  if (kind === 'RKEControlPlane')
    return "Rancher's control plane has no count and no Machines of its own. They are in the pools that have the etcd or control plane role, so look at those.";
  return HOSTED.test(kind)
    ? `${kind} is a hosted control plane. It has no Machines, so there is nothing to predict, mark or remove. Any count that it has is one of Pods.`
    : `No Machines of this ${kind} were found. If it is hosted or managed, it has none, and there is nothing to predict, mark or remove.`;
}

export const opaqueController = defineController<Group>({
  type: typeReferredTo({apiGroup: CONTROL_PLANE_GROUP, kind: 'ControlPlane'}),
  role: 'control-plane',
  decoders: [],
  reads: {isRequired: false, members: controlPlaneReads},
  provider: CORE_PROVIDER,
  countWrite: 'none',
  templateField: 'machineTemplate',
  members: membersOf,
  edits: rollsByItsOwnRules(),
  needs: [],
  markRules: () => [PLAIN_MARK_RULES],
  atRisk: () => [],
  predict: ({snapshot, group}) => {
    const machines = membersOf(snapshot, group);
    if (machines.length === 0 && !snapshot.gap(group.type))
      return {
        ...PLAIN_PREDICTION,
        entries: [],
        isUnknown: true,
        findings: [finding('info', 'provider-decides', whyNoMembers(group))],
      };
    const prediction = leftToProvider(machines, group.type.kind, {});
    // Only a kind that has a module is ever asked for, and so can have a gap.
    const gap = snapshot.gap(group.type);
    const unread = gap ? [notChecked(`${targetName(group)} itself, which a prediction needs`, gap)] : [];
    return {...prediction, findings: [...prediction.findings, ...unread]};
  },
});

export function opaqueControlPlane(
  snapshot: Snapshot,
  {namespace, name: clusterName}: Cluster,
  reference: Reference,
): Group {
  const replicas = membersOf(snapshot, {namespace, clusterName}).length;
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
    statesCount: true,
    statusReplicas: replicas,
    readyReplicas: 0,
    hasObservedSpec: false,
    templateMetadata: {labels: {}, annotations: {}},
    provenance: NO_PROVENANCE,
    version: undefined,
    runningVersion: undefined,
  };
}
