/** The one answer to "What takes this Machine if nobody does anything?", apart from what the count in force takes. */

import {pauseOf, pauseSuggestion} from '../controllers/annotations.js';
import {autoscalerProspects} from '../controllers/autoscaler.js';
import {groupOf, isOpaque, machinesBeside, machinesOf, parentOf, releaseOf} from '../controllers/groups.js';
import {failingBeside} from '../controllers/health/checks.js';
import {controllerOf} from '../controllers/registry.js';
import {targetName} from '../model/kinds.js';
import {type Group, isDeleting, type Machine, uidsOf} from '../model/objects.js';
import {describeTime, firstForEach, isSoon, leftToOwner, type Prospect, weakened} from '../model/prospects.js';
import {Snapshot} from '../model/snapshot.js';
import {upcomingFromOwners} from '../owners/ownership.js';
import {remember} from '../util/collections.js';
import type {PlannedMachine} from './plan.js';

/** By uid. It does not depend on the count that is planned, or on marks. */
export function prospectsOf(snapshot: Snapshot, group: Group): ReadonlyMap<string, Prospect> {
  return remember(
    snapshot.memo(prospectsOf, () => new Map<Group, ReadonlyMap<string, Prospect>>()),
    group,
    () => {
      const {asRead, now} = snapshot;
      const standing = {snapshot: asRead, group, release: releaseOf(asRead, group)};
      const {unattended} = controllerOf(group);
      const asked = failingBeside(asRead, group);
      const failing = asked.size > 0 ? machinesOf(asRead, group).flatMap(({uid}) => asked.get(uid) ?? []) : [];
      const top = parentOf(asRead, group) ?? group;
      const own = top === group ? undefined : uidsOf(machinesOf(asRead, group));
      const rollouts = [
        ...(controllerOf(top).unattended?.scheduled?.({...standing, group: top}) ?? []),
        ...upcomingFromOwners(asRead, top),
      ];
      const all = [
        ...(failing.length > 0 ? (unattended?.remediate(standing, failing) ?? failing.map(leftToOwner)) : []),
        ...rollouts.map((one) => inRollout(asRead, top, one)),
        ...autoscalerProspects(asRead, top),
      ];
      return firstForEach(
        all.filter(({machine}) => !isDeleting(machine) && (own?.has(machine.uid) ?? true)),
        now,
      );
    },
  );
}

export function withProspect(planned: PlannedMachine, upcoming: Prospect | undefined, now: number): PlannedMachine {
  if (!upcoming) return planned;
  return planned.fate === 'keep' && isSoon(upcoming, now)
    ? {...planned, upcoming, isDueSoon: true, explanation: describeProspect(upcoming, now)}
    : {...planned, upcoming};
}

/** With what holds back the group's rollouts, and the way to stop them. */
export function inRollout(snapshot: Snapshot, group: Group, prospect: Prospect): Prospect {
  const {whyNoRollout, stopRollout = pauseSuggestion} = controllerOf(group).unattended ?? {};
  const held = pauseOf(snapshot, group) ? `${targetName(group)} or its Cluster is paused` : whyNoRollout?.(group);
  const mayStay =
    prospect.cause === 'upgrade' &&
    (isOpaque(group) ||
      controllerOf(group).provider.ownName !== undefined ||
      controllerOf(group).edits.followsTemplates);
  return weakened(mayStay ? leftToOwner(prospect) : {...prospect, prevention: stopRollout(group)}, 'held', held);
}

/** The Machines of a Cluster that are about to be taken without a successor first. A quorum has to do without them. */
export function aboutToGo(snapshot: Snapshot, member: Group | Machine): Prospect[] {
  const groups = new Set(machinesBeside(snapshot, member).flatMap((machine) => groupOf(snapshot, machine) ?? []));
  return [...groups]
    .flatMap((group) => [...prospectsOf(snapshot, group).values()])
    .filter((one) => isSoon(one, snapshot.now) && ['health-check', 'autoscaler'].includes(one.cause));
}

/** Such as "it is due to go in 4m, as its Node is gone". */
export function describeProspect(prospect: Prospect, now: number): string {
  return `it ${outlookOf(prospect, now)}`;
}

/** The same without its subject, to follow a Machine's name. */
export function outlookOf(prospect: Prospect, now: number): string {
  const {state, why, hold} = prospect;
  const when = describeTime(prospect, now);
  if (state === 'held') return `would go as ${why}, but ${hold ?? ''}`;
  const verb = {
    due: `is due to go ${when}`,
    queued: `is to be replaced${when.startsWith('in ') ? `, starting ${when}` : ''}`,
    possible: `may go ${when}`,
  }[state];
  return `${verb}, as ${why}`;
}
