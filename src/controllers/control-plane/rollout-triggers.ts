/** The edits that make every control plane replace its members, and those that never do. */

import {type Effect, fieldsOf, rollout} from '../../model/manifest-change.js';
import type {Group, Machine, Reference} from '../../model/objects.js';
import type {Prospect} from '../../model/prospects.js';
import {type Difference, isWithin} from '../../util/differences.js';
import {areEquivalent} from '../../util/json.js';
import {formatTime} from '../../util/time.js';
import {fieldsOfReferences, forcedRollout, type GroupEdit} from '../edit-rules.js';

interface ControlPlane extends Group {
  readonly infrastructureTemplate: Reference | undefined;
  readonly rolloutAfter: number | undefined;
}

const inSpec = (fields: string): string[] => fieldsOf('spec', fields);
const PER_MACHINE = 'nodeDrainTimeout nodeVolumeDetachTimeout nodeDeletionTimeout deletion readinessGates taints';

/** `controlPlaneEffects` judges these by their meaning, wherever an API version keeps them. */
export const JUDGED_FIELDS = [
  ...inSpec('version agentConfig.version rolloutAfter upgradeAfter rollout.after'),
  ...fieldsOfReferences(
    'spec',
    'infrastructureRef infrastructureTemplate machineTemplate.infrastructureRef machineTemplate.spec.infrastructureRef',
  ),
];

export const IN_PLACE_FIELDS = [
  'metadata',
  ...inSpec(
    'replicas rolloutStrategy rollout.strategy remediationStrategy remediation machineNamingStrategy machineNaming machineTemplate.metadata',
  ),
  ...PER_MACHINE.split(' ').flatMap((field) =>
    inSpec(`${field} machineTemplate.${field} machineTemplate.spec.${field}`),
  ),
];

/** `rollsOnVersion` is false where a new version is installed on the Machines that there are. */
export function controlPlaneEffects({edit, before, after}: GroupEdit<ControlPlane>, rollsOnVersion = true): Effect[] {
  const named = (pattern: RegExp): Difference[] =>
    edit.differences.filter(({field}) => JUDGED_FIELDS.some((outer) => isWithin(field, outer)) && pattern.test(field));
  const hasNewTemplate = !areEquivalent(before.infrastructureTemplate, after.infrastructureTemplate);
  return [
    ...(rollsOnVersion && before.version !== after.version ? named(/\.version$/) : []),
    ...(hasNewTemplate ? named(/\.(name|kind|apiGroup)$/) : []),
  ]
    .map((difference): Effect => rollout(edit, difference))
    .concat(forcedRollout(edit, before.rolloutAfter, after.rolloutAfter, ({createdAt}) => createdAt));
}

/** Every member that is older than the time goes, once that has come. */
export function scheduledByTime(members: readonly Machine[], time: number | undefined, now: number): Prospect[] {
  if (time === undefined || time <= now) return [];
  const why = `a rollout is set for ${formatTime(time)}`;
  return members.map((machine) => ({machine, cause: 'rollout', state: 'queued', time, why}));
}
