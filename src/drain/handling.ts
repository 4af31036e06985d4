/** What a drain does with each Pod of a Node. Upstream: `GetPodsForEviction` and its filters. */

import type {DrainRules} from '../controllers/machine/api.js';
import {LABEL} from '../model/keys.js';
import type {Machine} from '../model/objects.js';
import {isEmptySelector, selects} from '../model/selector.js';
import type {Snapshot} from '../model/snapshot.js';
import {DRAIN_RULE, type DrainRule, idOf, isFinished, type Pod, type WorkloadNode} from '../model/workload.js';
import {byName, compareText} from '../util/collections.js';
import {type Departure, type Handling, type CaseBlocker, unreadBlocker} from './scenario.js';
import type {WorkloadIndex} from './workload-index.js';

const SKIP = {action: 'skip', order: 0} as const;
const WAIT = {action: 'wait', order: 0} as const;
const EVICT = {action: 'evict', order: 0} as const;

export function drainRulesFor(snapshot: Snapshot, machine: Machine, {isOwnDrain}: DrainRules): DrainRule[] {
  const clusterLabels = snapshot.clusterOf(machine)?.labels ?? {};
  const applies = ({namespace, machines}: DrainRule): boolean =>
    namespace === machine.namespace &&
    (machines.length === 0 ||
      machines.some(
        ({selector, clusterSelector}) => selects(selector, machine.labels) && selects(clusterSelector, clusterLabels),
      ));
  return isOwnDrain ? snapshot.all(DRAIN_RULE).filter(applies).sort(byName) : [];
}

function isOfDaemonSet(pod: Pod): boolean {
  return pod.controller?.kind === 'DaemonSet' && !isFinished(pod);
}

export function handlingsOn(
  node: Pick<WorkloadNode, 'name' | 'ready'>,
  index: WorkloadIndex,
  rules: DrainRules,
  drainRules: readonly DrainRule[],
  now: number,
): Handling[] {
  const patience = rules.sparesUnreachable ? 1000 : 300_000;
  const handle = (pod: Pod): Omit<Handling, 'pod'> => {
    if (node.ready === 'Unknown' && now - (pod.deletedAt ?? now) > patience) return SKIP;
    // The reference's group and uid are ignored.
    const asApps = pod.controller && {...pod.controller, apiGroup: 'apps'};
    if (isOfDaemonSet(pod) && (index.workload.gaps.daemonsets ?? index.ownerOf({...pod, controller: asApps})))
      return SKIP;
    if (pod.isMirror) return SKIP;
    const label = rules.isOwnDrain ? pod.labels[LABEL.drain]?.toLowerCase() : undefined;
    if (label === 'skip') return SKIP;
    if (rules.canWait && label?.replace('-', '') === 'waitcompleted') return WAIT;
    const rule = drainRules.find(
      ({pods}) =>
        pods.length === 0 ||
        pods.some(
          ({selector, namespaceSelector}) =>
            selects(selector, pod.labels) && selects(namespaceSelector, index.labelsOfNamespace(pod.namespace)),
        ),
    );
    if (rule?.behavior === 'Skip') return SKIP;
    return rule?.behavior === 'WaitCompleted' ? WAIT : {...EVICT, order: rule?.order ?? 0};
  };
  return index
    .podsOn(node)
    .toSorted((a, b) => compareText(idOf(a), idOf(b)))
    .map((pod) => ({pod, ...handle(pod)}));
}

/** What the handling of these Pods rests on, but could not be read. */
export function handlingDoubts(
  {handlings}: Departure,
  {workload: {gaps}}: WorkloadIndex,
  drainRules: readonly DrainRule[],
): CaseBlocker[] {
  const selectsNamespaces = drainRules.some(({pods}) =>
    pods.some(({namespaceSelector}) => !isEmptySelector(namespaceSelector)),
  );
  return [
    ...(gaps.daemonsets && handlings.some(({pod}) => isOfDaemonSet(pod))
      ? [unreadBlocker("which DaemonSets' Pods are skipped", gaps.daemonsets)]
      : []),
    ...(gaps.namespaces && selectsNamespaces && handlings.length > 0
      ? [unreadBlocker('which drain rules match', gaps.namespaces)]
      : []),
  ];
}
