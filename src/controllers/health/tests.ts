/** When one Machine fails one health check. */

import {hasLostNode, isNotInspected, nodeAlarm} from '../../model/health.js';
import {ANNOTATION, LABEL} from '../../model/keys.js';
import {
  type Cluster,
  type Condition,
  conditionOf,
  type Group,
  hasAnnotation,
  hasLabel,
  type Machine,
} from '../../model/objects.js';
import {Snapshot} from '../../model/snapshot.js';
import type {WorkloadNode} from '../../model/workload.js';
import {age} from '../../util/words.js';
import {nodeOf, nodesBeside} from '../groups.js';
import {apiOfObject} from '../registry.js';
import type {ConditionTest, HealthCheck} from './objects.js';
import type {HealthRules} from './rules.js';

export interface Failure {
  /** Undefined if its condition has no time here. */
  readonly time: number | undefined;
  readonly why: string;
  /** Why it may not come to that, or not at that time. */
  readonly doubt?: string | undefined;
  /** It is only waiting for its Node. */
  readonly isStarting?: boolean;
}

const READY_REASONS = ['NodeReady', 'NodeNotReady', 'NodeReadyUnknown'];
const PRESSURES = ['MemoryPressure', 'DiskPressure', 'PIDPressure'];
const ESTIMATED = "its time is estimated from the Machine's report";

/** Whether a Machine shows that this condition of its Node is amiss. */
function showsOnMachine({type, status}: ConditionTest): boolean {
  return type === 'Ready' ? status !== 'True' : PRESSURES.includes(type) && status !== 'False';
}

/** Whether it takes the Node itself to tell if this test fails. OpenShift's Machines show none of its conditions. */
export function needsNode(test: ConditionTest, member: Group | Machine): boolean {
  return !showsOnMachine(test) || !apiOfObject(member).hasClusters;
}

function nodeCondition(
  machine: Machine,
  node: WorkloadNode | undefined,
  test: ConditionTest,
): (Pick<Condition, 'since'> & {doubt?: string}) | undefined {
  const {type, status} = test;
  if (node) return node.conditions.find((one) => one.type === type && one.status === status);
  const ready = conditionOf(machine, 'newStyle', 'NodeReady');
  if (type === 'Ready' && ready)
    return READY_REASONS.includes(ready.reason ?? '') && ready.status === status ? ready : undefined;
  const alarm = nodeAlarm(machine);
  if (!alarm || !showsOnMachine(test) || isNotInspected(alarm)) return undefined;
  const {message, since} = alarm;
  const isNamed = message ? message.includes(type) || message.includes('AllConditions') : type === 'Ready';
  // A Node that stops reporting has every condition Unknown.
  const isUnknown = message?.includes(' is ') ? message.includes(`${type} is Unknown`) : alarm.status === 'Unknown';
  return isNamed && isUnknown === (status === 'Unknown') ? {since, doubt: ESTIMATED} : undefined;
}

function failureOf(
  whose: string,
  {type, status, timeout}: ConditionTest,
  found: ReturnType<typeof nodeCondition>,
): Failure[] {
  if (!found) return [];
  const {since, doubt = since === undefined ? 'it does not show since when' : undefined} = found;
  return [
    {
      time: since === undefined ? undefined : since + timeout,
      why: `${whose} ${type}=${status}, which is allowed for ${age(timeout)}`,
      doubt,
    },
  ];
}

/** The tests of time wait until the Cluster has come up. A Cluster that reports nothing is taken to be up. */
function upSince(cluster: Cluster | undefined, machine: Machine): number | undefined {
  const reports = (cluster?.reports ?? []).filter(
    ({type}) => type === 'InfrastructureReady' || type === 'ControlPlaneInitialized',
  );
  const isAwaited = ({type, status}: Condition): boolean =>
    status !== 'True' && (type === 'InfrastructureReady' || !hasLabel(machine, LABEL.controlPlane));
  return reports.some(isAwaited)
    ? undefined
    : Math.max(0, ...reports.map(({status, since = 0}) => (status === 'True' ? since : 0)));
}

/** Every test that it meets, also one whose timeout is still running. */
export function failuresOf(snapshot: Snapshot, check: HealthCheck, machine: Machine, rules: HealthRules): Failure[] {
  const {now} = snapshot;
  const atOnce = (isSo: boolean, why: string, doubt?: string): Failure[] => (isSo ? [{time: now, why, doubt}] : []);
  const hasFailed = apiOfObject(machine).hasClusters ? machine.hasFailure : machine.phase === 'Failed';
  const always = [
    ...atOnce(
      rules.takesRequests && hasAnnotation(machine, ANNOTATION.remediate),
      `it has the annotation ${ANNOTATION.remediate}`,
    ),
    ...atOnce(rules.failsOnFailure && hasFailed, 'it has failed'),
  ];
  const node = nodeOf(snapshot, machine);
  const isReportedGone = hasLostNode(machine);
  const isUnlisted = machine.node !== undefined && !node && nodesBeside(snapshot, machine) !== undefined;
  const gone = atOnce(
    machine.node !== undefined && !node && (isReportedGone || isUnlisted),
    'its Node is gone',
    isReportedGone ? undefined : 'the Machine does not report that yet',
  );
  const since = upSince(snapshot.clusterOf(machine), machine);
  if (since === undefined) return [...always, ...(rules.checksMachineConditions ? [] : gone)];
  const deadline =
    Math.max(since, machine.createdAt ?? 0, (rules.restartsClock && machine.startedAt) || 0) + check.startupTimeout;
  const startup = {
    time: deadline,
    why: `it has no Node, and gets ${age(check.startupTimeout)} for that`,
    isStarting: deadline > now,
  };
  return [
    ...always,
    ...gone,
    ...(machine.node === undefined && check.startupTimeout > 0
      ? [{...startup, doubt: startup.isStarting ? 'its Node may still join' : undefined}]
      : []),
    ...(machine.node === undefined
      ? []
      : check.ofNode.flatMap((test) => failureOf('its Node has', test, nodeCondition(machine, node, test)))),
    ...(rules.checksMachineConditions ? check.ofMachine : []).flatMap((test) => {
      const condition = conditionOf(machine, 'newStyle', test.type);
      return failureOf('it has', test, condition?.status === test.status ? condition : undefined);
    }),
  ];
}
