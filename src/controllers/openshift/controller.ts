import {decoderOf} from '../../model/decode/decoder.js';
import {finding} from '../../model/findings.js';
import {controllingReference, type Group, isDeleting, type Machine} from '../../model/objects.js';
import type {Prospect} from '../../model/prospects.js';
import {machinesIn} from '../../model/reads.js';
import type {Snapshot} from '../../model/snapshot.js';
import {byName} from '../../util/collections.js';
import {missingMachines} from '../completeness.js';
import {defineController} from '../controller.js';
import {NO_ROLLOUTS, rollsByItsOwnRules} from '../edit-rules.js';
import {ALREADY_DELETING, PLAIN_PREDICTION} from '../prediction.js';
import {OPENSHIFT_API} from './api.js';
import {
  decodeOpenShiftControlPlane,
  decodeOpenShiftMachine,
  decodeOpenShiftSet,
  OPENSHIFT_CONTROL_PLANE,
  OPENSHIFT_GROUP,
  OPENSHIFT_MACHINE,
  OPENSHIFT_SET,
  type OpenShiftSet,
} from './objects.js';
import {atRiskInOpenShiftSet, machinesOfOpenShiftSet, predictOpenShiftSet} from './predict.js';
import {OPENSHIFT_PROVIDER, openShiftRules} from './rules.js';

const SHARED = {
  api: OPENSHIFT_API,
  provider: OPENSHIFT_PROVIDER,
  templateField: 'template',
  // Its check deletes a Machine itself.
  unattended: {remediate: (_: unknown, failing: readonly Prospect[]) => [...failing]},
} as const;

export const openShiftSetController = defineController<OpenShiftSet>({
  ...SHARED,
  type: OPENSHIFT_SET,
  role: 'workers',
  decoders: [decoderOf(OPENSHIFT_SET, decodeOpenShiftSet), decoderOf(OPENSHIFT_MACHINE, decodeOpenShiftMachine)],
  reads: {
    isRequired: true,
    members: ({namespace, selector: {labels}}) => [machinesIn({namespace, labels}, OPENSHIFT_MACHINE)],
  },
  countWrite: 'scale-subresource',
  hasDeletePolicy: true,
  members: machinesOfOpenShiftSet,
  needs: [OPENSHIFT_MACHINE],
  whatIsMissing: (snapshot, set) =>
    missingMachines(
      snapshot,
      set,
      () => [...new Set([...machinesOfOpenShiftSet(snapshot, set), ...snapshot.controlledBy(OPENSHIFT_MACHINE, set)])],
      OPENSHIFT_MACHINE,
    ),
  markRules: (range) => openShiftRules(range).map(({rules}) => rules),
  atRisk: atRiskInOpenShiftSet,
  predict: predictOpenShiftSet,
  edits: NO_ROLLOUTS,
});

const IMMUTABLE = "OpenShift's control plane cannot be scaled down. Its count cannot be changed, and it reads no mark.";

/** It is listed so that its Machines get a clear answer. */
export const openShiftControlPlaneController = defineController<Group>({
  ...SHARED,
  type: OPENSHIFT_CONTROL_PLANE,
  role: 'control-plane',
  decoders: [decoderOf(OPENSHIFT_CONTROL_PLANE, decodeOpenShiftControlPlane)],
  reads: {isRequired: false, members: ({namespace}) => [machinesIn({namespace, labels: MASTER}, OPENSHIFT_MACHINE)]},
  countWrite: 'none',
  ignoresMarks: IMMUTABLE,
  members: mastersOf,
  // Upstream: `reconcileDelete` takes its owner references off the Machines.
  edits: {...rollsByItsOwnRules(), leavesMachines: true},
  needs: [],
  markRules: () => [{markKeys: []}],
  nextSmallerCount: ({replicas}) => replicas,
  whyInvalid: ({replicas}, count) => (count === replicas ? undefined : 'its count cannot be changed'),
  atRisk: () => [],
  predict: ({snapshot, group}) => ({
    ...PLAIN_PREDICTION,
    entries: mastersOf(snapshot, group).map((machine) => ({
      machine,
      mark: null,
      ...(isDeleting(machine)
        ? ALREADY_DELETING
        : {fate: 'keep', reason: 'provider-decides', standing: 'no scale-down can take it'}),
    })),
    findings: [finding('info', 'provider-decides', IMMUTABLE)],
  }),
});

const MASTER = {[`${OPENSHIFT_GROUP}/cluster-api-machine-role`]: 'master'};

function mastersOf(snapshot: Snapshot, group: Group): Machine[] {
  const unowned = snapshot
    .labelled(OPENSHIFT_MACHINE, group.namespace, MASTER)
    .filter((machine) => !controllingReference(machine));
  return [...snapshot.controlledBy(OPENSHIFT_MACHINE, group), ...unowned].sort(byName);
}
