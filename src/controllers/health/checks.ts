/** Which Machines the health checks ask to have deleted, and when. What their owners then do is for each controller to say. */

import type {Gap} from '../../model/gap.js';
import {ANNOTATION, LABEL} from '../../model/keys.js';
import {
  conditionOf,
  controllingReference,
  type Group,
  hasAnnotation,
  isDeleting,
  type Machine,
  MACHINE,
  uidsOf,
} from '../../model/objects.js';
import {agreedBetween, firstForEach, type Prospect, weakened} from '../../model/prospects.js';
import {isValidSelector, selects} from '../../model/selector.js';
import {Snapshot} from '../../model/snapshot.js';
import {suggest, type Suggestion} from '../../model/suggestions.js';
import {countWhere, groupBy, remember} from '../../util/collections.js';
import {counted} from '../../util/words.js';
import type {Bounds} from '../annotations.js';
import {clusterKeyOf, machinesBeside, nodesBeside} from '../groups.js';
import {apiOfObject} from '../registry.js';
import {CORE_PROVIDER} from '../release/cluster-api.js';
import {detectRelease} from '../release/detect.js';
import {scaled} from '../workers/objects.js';
import {HEALTH_CHECK, type HealthCheck} from './objects.js';
import {HEALTH_RULES, type HealthRules, OPENSHIFT_HEALTH_RULES} from './rules.js';
import {type Failure, failuresOf, needsNode} from './tests.js';

interface Checked {
  readonly machine: Machine;
  readonly failures: readonly Failure[];
  /** Why the check leaves it out, and does not count it. */
  readonly exemption: string | undefined;
}

export function checksBeside(snapshot: Snapshot, member: Group | Machine): readonly HealthCheck[] {
  const {healthCheck, hasClusters} = apiOfObject(member);
  const keyOfPlace = ({namespace, clusterName}: Pick<HealthCheck, 'namespace' | 'clusterName'>): string =>
    `${namespace}/${hasClusters ? (clusterName ?? '') : ''}`;
  return snapshot.memo(healthCheck, () => groupBy(snapshot.all(healthCheck), keyOfPlace)).get(keyOfPlace(member)) ?? [];
}

/** Set if there may be checks that were not read. */
export function checksGap(snapshot: Snapshot, member: Group | Machine): Gap | undefined {
  return snapshot.gap(apiOfObject(member).healthCheck);
}

/** For all Machines of this one's Cluster that were read, by uid. */
export function failingBeside(snapshot: Snapshot, member: Group | Machine): ReadonlyMap<string, Prospect> {
  const known = snapshot.memo(failingBeside, () => new Map<string, ReadonlyMap<string, Prospect>>());
  return remember(known, clusterKeyOf(member), () => {
    const {asRead, now} = snapshot;
    const [machines, checks] = [machinesBeside(asRead, member), checksBeside(asRead, member)];
    const eras = apiOfObject(member).hasClusters
      ? HEALTH_RULES.rulesDuring(detectRelease(asRead, CORE_PROVIDER, member).range)
      : [OPENSHIFT_HEALTH_RULES];
    const answers = eras.map((rules) => [
      ...machines.flatMap((machine) => (isFlaggedUnder(machine, rules) ? flagged(machine, now) : [])),
      ...checks
        .flatMap((check) => askedBy(asRead, check, machines, rules))
        .filter(({machine}) => !isFlaggedUnder(machine, rules)),
    ]);
    return firstForEach(agreedBetween(answers, now), now);
  });
}

function isFlaggedUnder(machine: Machine, {flag, conditions}: HealthRules): boolean {
  return (
    !isDeleting(machine) &&
    flag.length > 0 &&
    flag.every((type) => conditionOf(machine, conditions, type)?.status === 'False')
  );
}

/** Its owner reads only the flag, so nothing that is done to the check or the Machine keeps it. */
function flagged(machine: Machine, time: number): Prospect {
  return {machine, cause: 'health-check', state: 'due', time, why: 'it has failed a health check'};
}

function exemptionOf(machine: Machine): string | undefined {
  const key = [ANNOTATION.skipRemediation, ANNOTATION.paused].find((one) => hasAnnotation(machine, one));
  return key && apiOfObject(machine).hasClusters ? `it has the annotation ${key}` : undefined;
}

function whyIdle(snapshot: Snapshot, check: HealthCheck, sample: Machine): string | undefined {
  const cluster = snapshot.clusterOf(sample);
  if (hasAnnotation(check, ANNOTATION.paused)) return 'the check is paused';
  if (cluster?.isPaused) return 'the Cluster is paused';
  const statusOf = (type: string): string | undefined => cluster?.reports.find((one) => one.type === type)?.status;
  return statusOf('RemoteConnectionProbe') === 'False' && statusOf('ControlPlaneInitialized') === 'True'
    ? 'the controller cannot reach the cluster'
    : undefined;
}

function askedBy(snapshot: Snapshot, check: HealthCheck, machines: readonly Machine[], rules: HealthRules): Prospect[] {
  const isSelected = ({labels}: Machine): boolean =>
    selects(check.selector, labels) && (check.clusterName ?? labels[LABEL.clusterName]) === labels[LABEL.clusterName];
  const selected = (isValidSelector(check.selector) && !isDeleting(check) ? machines.filter(isSelected) : []).map(
    (machine): Checked => ({
      machine,
      failures: failuresOf(snapshot, check, machine, rules),
      exemption: exemptionOf(machine),
    }),
  );
  const targets = selected.filter(({exemption}) => !exemption);
  const unwell = targets.filter(
    ({machine, failures}) => failures.length > 0 || isDeleting(machine) || machine.node === undefined,
  );
  const prospects = selected.flatMap(({machine, failures, exemption}) => {
    if (isDeleting(machine)) return [];
    const all =
      failures.length > 0 ? failures : exemption ? [] : unseenFailures(snapshot, check, machine, unwell.length);
    return all.map(({time, why, doubt}): Prospect => {
      const due = {
        machine,
        cause: 'health-check',
        state: 'due',
        time,
        why: `${why} (health check ${check.name})`,
        prevention: preventionOf(check, machine),
      } as const;
      return weakened(weakened(due, 'possible', doubt), 'held', exemption ?? whyIdle(snapshot, check, machine));
    });
  });
  if (prospects.length === 0) return [];
  const limit = limitOf(snapshot, check, targets, unwell, rules);
  return prospects.map((one) => afterRemediator(limit(one), check));
}

/** The check's own count shows that a Machine is failing by a condition which only its Node has, but not which Machine. */
function unseenFailures(
  snapshot: Snapshot,
  {ofNode, reported}: HealthCheck,
  machine: Machine,
  seen: number,
): Failure[] {
  const isUnexplained = reported !== undefined && reported.expected - reported.healthy > seen;
  if (
    !isUnexplained ||
    !ofNode.some((test) => needsNode(test, machine)) ||
    nodesBeside(snapshot, machine) ||
    machine.node === undefined
  )
    return [];
  return [
    {
      time: undefined,
      why: 'some Node is counted as unhealthy',
      doubt: 'only the Nodes show which one, and they were not read',
    },
  ];
}

/** Weighs each prospect by the number of unhealthy Machines, which may still fall before it is due. */
function limitOf(
  snapshot: Snapshot,
  check: HealthCheck,
  targets: readonly Checked[],
  unwell: readonly Checked[],
  rules: HealthRules,
): (prospect: Prospect) => Prospect {
  const {range, maxUnhealthy, reported} = check;
  const names = new Set(targets.map(({machine}) => machine.name));
  // A check can reach past the groups that were read.
  const unseen = countWhere(
    reported?.targets ?? [],
    (name) => !names.has(name) && !snapshot.get(MACHINE, check.namespace, name),
  );
  const othersUnwell = Math.min(unseen, Math.max((reported?.expected ?? 0) - (reported?.healthy ?? 0), 0));
  const boundsAt = (total: number): Bounds => range ?? {min: 0, max: scaled(maxUnhealthy, total, Math.floor)};
  const deleting = countWhere(targets, ({machine}) => isDeleting(machine));
  const [tightest, widest] = [boundsAt(targets.length), boundsAt(targets.length + unseen)];
  const isPassing = ({machine, failures}: Checked): boolean =>
    isDeleting(machine) || isFlaggedUnder(machine, rules) || failures.every(({isStarting}) => isStarting);
  const passing = uidsOf(unwell.filter(isPassing).map(({machine}) => machine));
  const dueTimes = unwell
    .filter((one) => !isPassing(one))
    .map(({failures}) => Math.min(...failures.map(({time = 0}) => time)));
  const earliest = dueTimes.reduce((first, time) => Math.min(first, time), Infinity);
  const words = range ? `${range.min} to ${range.max}` : `at most ${widest.max}`;
  const hold = `${counted(unwell.length, 'Machine')} of its ${targets.length} ${unwell.length === 1 ? 'is' : 'are'} unhealthy${deleting > 0 ? ' or being deleted' : ''}, and the check acts on ${words}`;
  return (prospect) => {
    const {time = snapshot.now, machine} = prospect;
    const most = unwell.length + othersUnwell;
    const isAllowed = (count: number, {min, max}: Bounds): boolean => count >= min && count <= max;
    const isOpen = isAllowed(unwell.length, tightest) && isAllowed(most, widest);
    if (isOpen && time <= snapshot.now) return prospect;
    // Those that are due before it are replaced by then, unless the limit holds them too.
    const least =
      isOpen && earliest < time ? 1 : Math.max(unwell.length - passing.size + Number(passing.has(machine.uid)), 1);
    if (isOpen && isAllowed(least, tightest)) return prospect;
    return weakened(prospect, least <= widest.max && most >= widest.min ? 'possible' : 'held', hold);
  };
}

function afterRemediator(prospect: Prospect, {remediator, type}: HealthCheck): Prospect {
  const {machine} = prospect;
  if (remediator)
    return weakened(
      prospect,
      'possible',
      `another controller remediates it by a ${remediator}, and may reboot or delete it`,
    );
  if (type === HEALTH_CHECK) return prospect;
  const isRebooted =
    machine.annotations[`${type.apiGroup}/remediation-strategy`] === 'external-baremetal' && machine.phase !== 'Failed';
  return weakened(
    weakened(
      prospect,
      'possible',
      isRebooted ? 'another controller remediates it, and may reboot or delete it' : undefined,
    ),
    'held',
    controllingReference(machine) ? undefined : 'no MachineSet owns it',
  );
}

function preventionOf(check: HealthCheck, machine: Machine): Suggestion {
  const [object, key] =
    check.type === HEALTH_CHECK ? [machine, ANNOTATION.skipRemediation] : [check, ANNOTATION.paused];
  return suggest('annotate', [object], {words: [`${key}=true`]});
}
