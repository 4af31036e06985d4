import {distance} from 'fastest-levenshtein';
import {
  allGroups,
  groupFinder,
  groupName,
  topologyEntryName,
  type Group,
  type GroupFinder,
} from '../../controllers/groups.js';
import {dumpCommand} from '../../model/dump-command.js';
import type {Inventory} from '../../model/inventory.js';
import {GROUP_KINDS, isKind, KINDS, resourceName, targetName} from '../../model/kinds.js';
import {controllingReference, type Machine} from '../../model/objects.js';
import {inCapiCluster} from '../../model/scope.js';
import type {Target} from '../../model/target.js';
import {UserError} from '../../util/errors.js';
import {compareText} from '../../util/order.js';
import {listed} from '../../util/words.js';

export interface Resolved {
  readonly group: Group;
  readonly focus?: Machine;
}

/** `capiCluster` narrows the search to one Cluster. */
export function resolveTarget(inventory: Inventory, target: Target, capiCluster?: string): Resolved {
  const inScope = inCapiCluster(capiCluster);
  if (target.kind === 'Machine' || target.kind === 'Node') {
    const nameOf = (machine: Machine): string | undefined => (target.kind === 'Node' ? machine.node : machine.name);
    const machines = inventory.all('Machine').filter(inScope);
    const matches = machines.filter((machine) => nameOf(machine) === target.name);
    const [focus, another] = matches;
    const prefix = target.kind.toLowerCase();
    const known = machines.flatMap((machine) => (nameOf(machine) ? [`${prefix}/${nameOf(machine) ?? ''}`] : []));
    if (!focus) throw notFound(inventory, target, known, capiCluster);
    if (another) throw ambiguous(target.name, matches);
    return {group: groupOfMachine(inventory, focus, groupFinder(inventory)), focus};
  }

  const groups = allGroups(inventory).filter(inScope);
  const ofKind = groups.filter((group) => hasKind(group, target));
  const isNamed = (group: Group): boolean =>
    group.name === target.name || (!target.kind && topologyEntryName(group) === target.name);
  const matches = ofKind.filter(isNamed);
  const [group, another] = matches;
  if (another)
    throw ambiguous(
      target.name,
      matches.map((match) => ({...groupName(match), clusterName: match.clusterName})),
    );
  if (group) return {group};
  const machine = inventory.all('Machine').filter(({name}) => name === target.name);
  const known = [...groups.map((one) => targetName(groupName(one))), ...machine.map(({name}) => `machine/${name}`)];
  throw notFound(inventory, target, known, capiCluster);
}

function hasKind(group: Group, target: Target): boolean {
  if (target.kind !== 'OtherControlPlane') return (target.kind ?? group.kind) === group.kind;
  return group.kind === 'OtherControlPlane' && group.providerKind.toLowerCase() === target.spelling;
}

export function groupOfMachine(inventory: Inventory, machine: Machine, groupOf: GroupFinder): Group {
  const group = groupOf(machine);
  if (group) return group;
  const owner = controllingReference(machine);
  const gap = owner && inventory.gap(isKind(owner.kind) ? owner.kind : 'Cluster');
  if (gap)
    throw new UserError(
      `Machine ${machine.name} belongs to ${owner.kind} ${owner.name}, but ${gap.cause}.`,
      gap.remedy,
    );
  const why = owner ? `its owner, ${owner.kind} ${owner.name}, is not there or does not select it` : 'it has no owner';
  throw new UserError(
    `No group counts Machine ${machine.name}: ${why}.`,
    'No scale-down will pick it. Check its labels and owner references if one should.',
  );
}

export function ambiguous(
  word: string,
  matches: readonly {kind: string; namespace: string; name: string; clusterName: string}[],
): UserError {
  const describe = ({kind, namespace, name, clusterName}: (typeof matches)[number]): string =>
    `${kind === 'Machine' ? `machine/${name}` : targetName({kind, name})} (Cluster ${namespace}/${clusterName})`;
  return new UserError(
    `"${word}" could mean ${listed(matches.map(describe).sort(), 'or')}.`,
    'Name one of those, and narrow the search with -n or --capi-cluster if need be.',
  );
}

function notFound(
  inventory: Inventory,
  target: Target,
  known: readonly string[],
  capiCluster: string | undefined,
): UserError {
  const noun = target.kind === 'OtherControlPlane' ? target.spelling : (target.kind ?? 'group');
  const problem = `There is no ${noun} "${target.name}" ${whereRead(inventory, capiCluster)}.`;
  const kind = target.kind === 'Node' ? 'Machine' : target.kind === 'OtherControlPlane' ? 'Cluster' : target.kind;
  const gap = kind && inventory.gap(kind);
  if (gap) return new UserError(`Cannot look for ${noun} "${target.name}": ${gap.cause}.`, gap.remedy);
  if (known.length > 0) return new UserError(problem, `Nearest: ${nearest(target.name, known).join(', ')}`);
  const {origin} = inventory.snapshot;
  const resources = [...GROUP_KINDS, 'Cluster' as const, 'Machine' as const].map((one) => resourceName(KINDS[one]));
  return new UserError(
    problem,
    origin.kind === 'files'
      ? `Check -n, or make a fuller dump: ${dumpCommand(origin.namespace, resources)}`
      : 'Check the namespace (-n), or list the groups of all namespaces: kubectl capi-scaledown explain -A',
  );
}

export function whereRead({snapshot: {origin}}: Inventory, capiCluster?: string): string {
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
