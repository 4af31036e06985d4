/** What one MachineSet's run has to report, whether it is the target or one of a MachineDeployment's sets. */
import {type Finding, finding} from '../../../model/findings.js';
import {isDeleting} from '../../../model/objects.js';
import {listed, listedWith} from '../../../util/words.js';
import {absorbedFinding, groupDeletingFinding} from '../../findings.js';
import {type Entry, machinesWith} from '../../prediction.js';
import type {WorkerWorld} from '../world.js';
import {moveTarget} from './moves.js';
import type {MachineSetRun, Stall} from './reconcile.js';
import type {Remediation} from './remediation.js';

export const STALL_WORDS: Readonly<Record<Stall, string>> = {
  'cluster-missing': 'its Cluster does not exist',
  'unsupported-selector': 'its selector has an expression other than In with one value',
  'unknown-order': 'its delete policy is none of Random, Newest and Oldest',
  'move-refused': 'the MachineSet it should move Machines to is missing or does not expect them',
};

const DOUBT_WORDS: Readonly<Record<NonNullable<Remediation['doubt']>, string>> = {
  'deployment-unread': 'That depends on its MachineDeployment, which was not read.',
  'control-plane-unstable':
    'That waits while the control plane is provisioning, upgrading or at another minor version.',
  'same-age': 'The setting maxInFlight lets only some of them go at a time, and chance decides which.',
};

/** `replicas` is the set's count after the step. */
export function setFindings(
  world: WorkerWorld,
  run: MachineSetRun,
  entries: readonly Entry[],
  replicas: number,
): Finding[] {
  if (run.isPaused || run.stall) return [];
  if (isDeleting(run.set)) return [groupDeletingFinding(run.set, machinesWith(entries, 'delete'))];
  return [
    ...absorbed(run, entries, replicas),
    ...remediation(run),
    ...ties(world, run, entries),
    ...moves(world, run, entries),
  ];
}

function absorbed({counted, set}: MachineSetRun, entries: readonly Entry[], replicas: number): Finding[] {
  const covered = (count: number): Entry[] => entries.slice(0, Math.max(counted.length - count, 0));
  const [before, after] = [
    machinesWith(covered(set.replicas), 'deleting'),
    machinesWith(covered(replicas), 'deleting'),
  ];
  if (after.length > before.length) return [absorbedFinding(after.slice(before.length), true)];
  return after.length > 0 && replicas === set.replicas ? [absorbedFinding(after, false)] : [];
}

function remediation({remediation: {flagged, certain, open, doubt}}: MachineSetRun): Finding[] {
  const waiting = flagged.filter((machine) => !certain.has(machine) && !open.has(machine));
  const cases = [
    [[...certain], `will be deleted whatever is marked. That counts towards the scale-down.`],
    [[...open], `may be deleted whatever is marked. ${doubt ? DOUBT_WORDS[doubt] : ''}`],
    [
      waiting,
      `will not be deleted for that yet, because the limit on remediations is reached or the MachineSet is an old one.`,
    ],
  ] as const;
  return cases
    .filter(([machines]) => machines.length > 0)
    .map(([machines, consequence]) =>
      finding('warning', 'remediation-pending', `${listed(machines)} failed a health check and ${consequence}`, {
        machines,
      }),
    );
}

function ties({rules}: WorkerWorld, run: MachineSetRun, entries: readonly Entry[]): Finding[] {
  if (!entries.some(({fate}) => fate === 'maybe')) return [];
  const tied = run.placings().filter(({outcome, earliest, latest}) => outcome === 'maybe-deleted' && latest > earliest);
  if (tied.length === 0) return [];
  const machines = tied.map(({machine}) => machine);
  const isSameSecond = new Set(machines.map(({createdAt}) => createdAt)).size === 1;
  let cause = isSameSecond
    ? 'were created in the same second'
    : 'are so old, and so close in age, that the controller cannot tell them apart';
  if (!rules.breaksTiesByName && tied.some(({tier}) => tier !== 'age'))
    cause = 'rank the same, and this release does not break ties by name';
  return [
    finding('info', 'tie', `${listed(machines)} ${cause}. Chance decides among them, unless you mark your choice.`, {
      machines,
    }),
  ];
}

function moves({rules}: WorkerWorld, {set}: MachineSetRun, entries: readonly Entry[]): Finding[] {
  const target = moveTarget(set, rules);
  if (target === undefined) return [];
  const machines = entries.filter(({reason}) => reason === 'moved').map(({machine}) => machine);
  const moving = machines.length > 0 ? ` ${listedWith(machines, 'moves', 'move')} next, with any mark.` : '';
  const message = `An in-place update is moving the surplus of ${set.name} to ${target} instead of deleting it.${moving} What happens there cannot be predicted.`;
  return [finding('warning', 'in-place-update', message, {machines})];
}
