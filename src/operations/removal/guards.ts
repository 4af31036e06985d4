/** Why a removal must not go ahead. Every cause is reported, and no flag lets another Machine go. */
import {finding} from '../../advice/finding.js';
import {controllerOf} from '../../controllers/registry.js';
import type {Finding} from '../../model/findings.js';
import type {Snapshot} from '../../model/snapshot.js';
import {isWrite} from '../marks/edits.js';
import {type Guard, GUARDS} from './guard-table.js';
import type {Removal} from './removal.js';
import {withWayToReplace, withWayToValidCount, wrongCount} from './wrong-count.js';
import {wrongVictims} from './wrong-victims.js';

export function refusalsOf(snapshot: Snapshot, removal: Removal): Finding[] {
  const {countWrite, ignoresMarks} = controllerOf(removal.group);
  if (countWrite === 'none' && ignoresMarks)
    return [finding('error', 'provider-decides', ignoresMarks, {machines: removal.named})];
  const victims = wrongVictims(snapshot, removal);
  const isUnderWay = removal.count.to === removal.count.from && !removal.edits.some(isWrite);
  // With nothing left to write, as on a second run, a blocked or paused step is something to wait for.
  if (isUnderWay && victims.length === 0) return [];
  const findings = removal.plan.findings.map((one) =>
    one.code === 'invalid-replicas' ? withWayToValidCount(snapshot, removal, one) : one,
  );
  return [...findings, ...wrongCount(snapshot, removal), ...victims]
    .flatMap((one) => refusalFor(one, removal) ?? [])
    .map((one) => withWayToReplace(snapshot, removal, one));
}

/** Only a row that says so lets a finding pass. */
export function refusalFor(one: Finding, removal: Removal): Finding | undefined {
  const guard: Guard | undefined = GUARDS[one.code];
  const ruling = guard?.except?.find(({when}) => when(removal)) ?? guard;
  if (ruling?.effect === 'passes') return undefined;
  if (ruling?.effect === 'can-be-allowed' && removal.request.allow.includes(one.code)) return undefined;
  // The plan's own command for the count would scale with no marks set.
  const fix = one.fix === removal.plan.replicas.command ? null : one.fix;
  return {...one, severity: 'error', message: [one.message, ruling?.advice].filter(Boolean).join(' '), fix};
}
