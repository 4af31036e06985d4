import {distance} from 'fastest-levenshtein';
import {allGroups, allMachines, dumpCommand, groupOf, groupsWithNode, isOpaque} from '../../controllers/groups.js';
import {apiOfObject, controllerNamedBy, machineTypes} from '../../controllers/registry.js';
import {LABEL} from '../../model/keys.js';
import {isSameKind, NODE, qualifiedName, targetName} from '../../model/kinds.js';
import {
  CLUSTER,
  controllingReference,
  type Group,
  hasLabel,
  isGroup,
  type Machine,
  MACHINE,
} from '../../model/objects.js';
import {isCalled} from '../../model/targets.js';
import type {Snapshot} from '../../model/snapshot.js';
import {argumentFor, suggest, SuggestingError} from '../../model/suggestions.js';
import {isMachineTarget, type Target, typesOf} from '../../model/targets.js';
import {groupsCalled, ownerTargetOf} from '../../owners/registry.js';
import {UserError} from '../../util/errors.js';
import {compareText} from '../../util/collections.js';
import {listed} from '../../util/words.js';

export interface Resolved {
  readonly group: Group;
  readonly focus?: Machine;
}

/** `capiCluster` narrows the search to one Cluster. */
export function resolveTarget(snapshot: Snapshot, target: Target): Resolved {
  const inScope = snapshot.isInScope;
  const theOne = <Match extends Group | Machine>(matches: readonly Match[], known: () => string[]): Match => {
    const [match, another] = matches;
    if (!match) throw notFound(snapshot, target, known());
    if (another) throw ambiguous(target.name, matches);
    return match;
  };
  const groups = isMachineTarget(target) ? [] : groupsCalled(snapshot, target).filter(inScope);
  const machines = groups.length > 0 ? [] : allMachines(snapshot).filter(inScope);
  const mayBeMachine = isMachineTarget(target) || !target.type;
  const matches = mayBeMachine ? machines.filter((machine) => isCalled(snapshot, machine, target)) : [];
  if (isMachineTarget(target) || matches.length > 0) {
    const known = (): string[] =>
      target.type === NODE ? machines.flatMap(({node}) => (node ? [`node/${node}`] : [])) : machines.map(argumentFor);
    const pools =
      matches.length === 0 && target.type === NODE ? groupsWithNode(snapshot, target.name).filter(inScope) : [];
    if (pools.length > 0) return {group: theOne(pools, known)};
    const focus = theOne(matches, known);
    return {group: groupOfMachine(snapshot, focus), focus};
  }
  const known = (): string[] => [
    ...allGroups(snapshot).filter(inScope).map(targetName),
    ...allMachines(snapshot)
      .filter(({name}) => name === target.name)
      .map(argumentFor),
  ];
  return {group: theOne(groups, known)};
}

export function groupOfMachine(snapshot: Snapshot, machine: Machine): Group {
  const group = groupOf(snapshot, machine);
  if (group) return group;
  const owner = controllingReference(machine);
  const gap = owner && !isSameKind(owner, CLUSTER) && snapshot.gap(controllerNamedBy(owner)?.type ?? CLUSTER);
  if (gap)
    throw new UserError(
      `Machine ${machine.name} belongs to ${owner.kind} ${owner.name}, but ${gap.cause}.`,
      gap.remedy,
    );
  if (isStandAlone(machine)) throw standAlone(machine);
  const why = owner ? `its owner, ${owner.kind} ${owner.name}, is not there or does not select it` : 'it has no owner';
  throw new UserError(
    `No group counts Machine ${machine.name}: ${why}.`,
    'No scale-down will pick it. Check its labels and owner references if one should.',
  );
}

function isStandAlone({owners}: Machine): boolean {
  return owners.length > 0 && owners.every((owner) => isSameKind(owner, CLUSTER));
}

function standAlone(machine: Machine): UserError {
  const problem = `Machine ${machine.name} belongs to no group: only Cluster ${machine.clusterName} owns it, so no count covers it and no scale-down will pick it.`;
  return hasLabel(machine, LABEL.controlPlane)
    ? new UserError(
        problem,
        'The way to remove it is to delete it. It is a control plane Machine, so first make sure that the others hold quorum without it.',
      )
    : new SuggestingError(problem, 'To remove it, delete it. Nothing will replace it.', suggest('delete', [machine]));
}

export function ambiguous(word: string, matches: readonly (Group | Machine)[]): UserError {
  const spansApis = new Set(matches.map(apiOfObject)).size > 1;
  const describe = (match: Group | Machine): string =>
    `${spansApis ? qualifiedName(match) : isGroup(match) ? targetName(match) : `machine/${match.name}`} (Cluster ${match.namespace}/${match.clusterName})`;
  return new UserError(
    `"${word}" could mean ${listed(matches.map(describe).sort(), 'or')}.`,
    'Name one of those, and narrow the search with -n or --capi-cluster if need be.',
  );
}

function notFound(snapshot: Snapshot, target: Target, known: readonly string[]): UserError {
  const {type} = target;
  const noun = type?.kind ?? 'group';
  const problem = `There is no ${noun} "${target.name}" ${whereRead(snapshot)}.`;
  const sources = typesOf(target).flatMap((one) => {
    if (one.kind === MACHINE.kind || ownerTargetOf(target)) return one;
    return isMachineTarget(target) ? machineTypes() : isOpaque({type: one}) ? CLUSTER : one;
  });
  const gaps = sources.map((one) => snapshot.gap(one));
  const gap = gaps.every(Boolean) ? gaps[0] : gaps.find((one) => one?.state === 'unreadable');
  if (gap) return new UserError(`Cannot look for ${noun} "${target.name}": ${gap.cause}.`, gap.remedy);
  if (known.length > 0) return new UserError(problem, `Nearest: ${nearest(target.name, known).join(', ')}`);
  const {origin} = snapshot;
  return origin.isLive
    ? new SuggestingError(
        problem,
        'Check the namespace (-n), or list the groups of all namespaces.',
        suggest('explain', []),
      )
    : new UserError(problem, `Check -n, or make a fuller dump: ${dumpCommand(origin, snapshot)}`);
}

export function whereRead({origin, capiCluster}: Snapshot): string {
  const cluster = capiCluster === undefined ? [] : [`Cluster ${capiCluster}`];
  const namespace = origin.namespace === undefined ? [] : [`namespace ${origin.namespace}`];
  return `in ${[...cluster, ...namespace, origin.description].join(' of ')}`;
}

/** `candidates` are of the form `kind/name`. A name that contains the word is as near as can be. */
export function nearest(word: string, candidates: readonly string[]): string[] {
  const closeness = (candidate: string): number => {
    const name = candidate.slice(candidate.indexOf('/') + 1);
    return distance(word, name) / (name.includes(word) ? 1000 : 1);
  };
  return [...new Set(candidates)]
    .map((candidate) => ({candidate, score: closeness(candidate)}))
    .sort((a, b) => a.score - b.score || compareText(a.candidate, b.candidate))
    .slice(0, 3)
    .map(({candidate}) => candidate);
}
