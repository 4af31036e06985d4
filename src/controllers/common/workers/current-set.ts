import {LABEL} from '../../../model/keys.js';
import type {MachineDeployment, MachineSet} from '../../../model/objects.js';
import {areEquivalent, without} from '../../../util/equality.js';
import {valueAt} from '../../../util/json.js';
import type {WorkerRules} from './rules.js';
import type {WorkerWorld} from './world.js';

type Templated = MachineDeployment | MachineSet;

/** The part of a Machine template whose change starts a rollout. */
const COMPARED: Readonly<Record<WorkerRules['templateComparison'], (object: Templated) => unknown>> = {
  whole: ({templateSpec, templateMetadata: {labels, annotations}}) => ({
    templateSpec,
    // Wrapped, because here an empty value differs from an absent one.
    metadata: [without(labels, LABEL.templateHash), annotations].map((map) => Object.entries(map).map(String).sort()),
  }),
  spec: ({templateSpec}) =>
    without(templateSpec, 'nodeDrainTimeout', 'nodeDeletionTimeout', 'nodeVolumeDetachTimeout', 'deletion'),
  identity: ({templateSpec: spec}) => ({
    version: spec.version,
    failureDomain: spec.failureDomain,
    dataSecretName: valueAt(spec, 'bootstrap', 'dataSecretName'),
    configRef: without(valueAt(spec, 'bootstrap', 'configRef'), 'namespace'),
    infrastructureRef: without(spec.infrastructureRef, 'namespace'),
  }),
};

/** Whether a set could be the current one. The revision annotation plays no part. */
export function qualifiesAsCurrent(
  {rules, inventory}: WorkerWorld,
  deployment: MachineDeployment,
  set: MachineSet,
): boolean {
  const compared = COMPARED[rules.templateComparison];
  if (!areEquivalent(compared(deployment), compared(set))) return false;
  const {rolloutAfter} = deployment;
  if (rolloutAfter === undefined || rolloutAfter > inventory.snapshot.now) return true;
  const createdAt = set.createdAt ?? 0;
  return {all: true, 'at-or-after': createdAt >= rolloutAfter, after: createdAt > rolloutAfter}[
    rules.rolloutAfterKeeps
  ];
}
