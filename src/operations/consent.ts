/** What a user agrees to, as text to compare. If it differs when the writes are due, they must be asked again. */
import {withFate} from '../model/fates.js';
import type {Finding} from '../model/findings.js';
import type {Plan} from '../plan/types.js';
import {isWrite, type MarkEdit} from './marks/edits.js';
import type {MarkPlan} from './marks/mark-plan.js';
import type {RemovalPlan} from './removal/removal-plan.js';
import {type ReplacementPlan, writesOfReplacement} from './replacement/replacement.js';

function essence(edits: readonly MarkEdit[], plans: readonly Plan[], findings: readonly Finding[]): string {
  return JSON.stringify([
    edits.map((edit) => `${edit.machine.uid} ${isWrite(edit)}`).sort(),
    plans.map(({replicas: {current, desired, owner}, machines}) => [
      current,
      desired,
      owner,
      withFate(machines, 'deleting', 'delete', 'maybe')
        .map(({uid, fate}) => uid + fate)
        .sort(),
    ]),
    findings.map(({code}) => code).sort(),
  ]);
}

export function essenceOfMarks({edits, plans, risks, findings}: MarkPlan): string {
  return essence(edits, plans, [...risks, ...findings]);
}

export function essenceOfRemoval({groups, refusals}: RemovalPlan): string {
  const counts = JSON.stringify(groups.map(({count}) => count));
  return (
    counts +
    essence(
      groups.flatMap(({edits}) => edits),
      groups.map(({plan}) => plan),
      refusals,
    )
  );
}

export function essenceOfReplacement(plan: ReplacementPlan): string {
  return JSON.stringify([
    plan.groups.map(({named}) => named.map(({uid}) => uid).sort()),
    writesOfReplacement(plan),
    plan.refusals.map(({code}) => code),
  ]);
}
