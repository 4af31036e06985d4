/** Asks the registries which lists a plan needs, and reads those and little else. */
import {
  allGroups,
  allMachines,
  clusterKeyOf,
  groupsWithNode,
  isOpaque,
  topLevelGroups,
} from '../../controllers/groups.js';
import type {MachineApi} from '../../controllers/machine/api.js';
import {
  apiOf,
  apiOfObject,
  controllerOf,
  CONTROLLERS,
  groupTypes,
  machineApis,
  machineTypes,
} from '../../controllers/registry.js';
import {HOST_TYPES, unnamedHostOf} from '../../model/hosts.js';
import {kindId, NODE} from '../../model/kinds.js';
import {CLUSTER, type Group, isGroup, type Machine, MACHINE} from '../../model/objects.js';
import {type Filter, inCluster, machinesIn, MAX_SINGLE_LOOKUPS, type Read} from '../../model/reads.js';
import {isCalled} from '../../model/targets.js';
import type {Snapshot} from '../../model/snapshot.js';
import {isMachineTarget, type Target, typesOf} from '../../model/targets.js';
import {groupsCalled, ownerTargetOf} from '../../owners/registry.js';
import {ownerReads} from '../../owners/ownership.js';
import {groupBy, uniqueBy} from '../../util/collections.js';
import type {Collector} from './collector.js';

export interface Scope {
  /** Undefined for all namespaces. */
  readonly namespace: string | undefined;
  readonly capiCluster?: string | undefined;
  readonly target?: Target | undefined;
}

/** Every group of one API in the namespace, or of one Cluster, with all their Machines. */
export function readsOfEverything(
  api: MachineApi,
  namespace: string | undefined,
  clusterName: string | undefined,
): Read[] {
  const filter = filterFor(api, namespace, clusterName);
  return [
    machinesIn(filter, api.type),
    // Nothing guarantees the Cluster's label on a control plane.
    ...CONTROLLERS.filter((one) => apiOf(one) === api).map(({type, role, reads: {isRequired}}) => ({
      type,
      filter: role === 'workers' ? filter : {namespace},
      isRequired,
    })),
    ...(api.hasClusters ? [{type: CLUSTER, filter: {namespace, name: clusterName}}] : []),
    {type: api.healthCheck, filter: {namespace}},
  ];
}

export function filterFor(
  {hasClusters}: MachineApi,
  namespace: string | undefined,
  clusterName: string | undefined,
): Filter {
  return inCluster(namespace, hasClusters ? clusterName : undefined);
}

export async function readScope(collector: Collector, scope: Scope): Promise<void> {
  const {namespace, capiCluster, target} = scope;
  if (!target) {
    await collector.inEachApi((api) => collector.read(readsOfEverything(api, namespace, capiCluster)));
    // For the nearest names, should there be no such Cluster.
    if (collector.known.all(CLUSTER).length === 0) await collector.read([{type: CLUSTER, filter: {namespace}}]);
    return;
  }
  const matchesSoFar = (): (Group | Machine)[] => {
    const {known} = collector;
    const groups = isMachineTarget(target) ? [] : groupsCalled(known, target).filter(known.isInScope);
    if (groups.length > 0 || (target.type && !isMachineTarget(target))) return groups;
    return allMachines(known)
      .filter((machine) => isCalled(known, machine, target))
      .filter(known.isInScope);
  };
  await findByName(collector, scope, target);
  if (matchesSoFar().length === 0) await searchFurther(collector, scope, target);
  const [match, another] = matchesSoFar();
  // With several matches the name is ambiguous, and planning says so.
  if (match && !another) await (isGroup(match) ? readGroup(collector, match) : readCluster(collector, match));
}

/** For an owner's name, a host's, or a Node without a Machine. Failing those, it brings the nearest names. */
async function searchFurther(collector: Collector, scope: Scope, target: Target): Promise<void> {
  const {namespace} = scope;
  if (target.type === NODE) return readGroupWithNode(collector, scope, target.name);
  const types = [
    ...(isMachineTarget(target) ? [] : [...groupTypes(), CLUSTER]),
    ...(isMachineTarget(target) || !target.type ? machineTypes() : []),
  ];
  await collector.read(types.map((type) => ({type, filter: {namespace}})));
  await readHosts(collector, [target]);
}

/** Only where a provider ID does not have the host's name. */
export async function readHosts(collector: Collector, words: readonly Target[]): Promise<void> {
  const mayNameHost = words.some(({type}) => !type || HOST_TYPES.includes(type));
  const reads = (mayNameHost ? allMachines(collector.known) : []).flatMap((machine) => {
    const [type, {namespace}] = [unnamedHostOf(machine), machine];
    return type ? [{type, filter: {namespace}}] : [];
  });
  await collector.read(uniqueBy(reads, ({type, filter}) => type.kind + filter.namespace));
}

async function readGroupWithNode(collector: Collector, {namespace, capiCluster}: Scope, node: string): Promise<void> {
  await collector.read(
    CONTROLLERS.filter(({nodes}) => nodes).map(({type}) => ({type, filter: inCluster(namespace, capiCluster)})),
  );
  const [group] = groupsWithNode(collector.known, node);
  if (group) await readGroup(collector, group);
}

async function findByName(collector: Collector, {namespace, capiCluster}: Scope, target: Target): Promise<void> {
  const {type, name} = target;
  // An opaque control plane is known from its Cluster alone.
  const clusters = {type: CLUSTER, filter: {namespace, name: capiCluster}};
  if (!type || ownerTargetOf(target)) {
    const byEntry = CONTROLLERS.flatMap((one) =>
      one.topology ? [{type: one.type, filter: {namespace, labels: {[one.topology.entryLabel]: name}}}] : [],
    );
    await collector.read([
      ...groupTypes().map((one) => ({type: one, filter: {namespace, name}})),
      ...byEntry,
      clusters,
    ]);
  } else if (isMachineTarget(target) && type.kind !== MACHINE.kind) {
    await collector.inEachApi((api) => collector.read([machinesIn(filterFor(api, namespace, capiCluster), api.type)]));
  } else if (!isMachineTarget(target) && (isOpaque({type}) || controllerOf({type}).hasOpaqueStandIn)) {
    await collector.read([{type, filter: {namespace, name}}, clusters]);
  } else {
    const readsIn = (api: MachineApi): Read[] =>
      typesOf(target)
        .filter((one) => apiOfObject({type: one}) === api)
        .map((one) => ({type: one, filter: {namespace, name}, isRequired: true}));
    await collector.inEachApi(
      (api) => collector.read(readsIn(api)),
      machineApis().filter((api) => readsIn(api).length > 0),
    );
  }
}

async function readGroup(collector: Collector, group: Group): Promise<void> {
  const cluster = {type: CLUSTER, filter: {namespace: group.namespace, name: group.clusterName}};
  await collector.read([
    ...(apiOfObject(group).hasClusters ? [cluster] : []),
    ...controllerOf(group).reads.members(group),
    {type: apiOfObject(group).healthCheck, filter: {namespace: group.namespace}},
  ]);
  await followUp(collector, [group]);
}

/** All groups of one Cluster. Which of them counts a Machine, and what else a guard looks at, is not known beforehand. */
export async function readCluster(collector: Collector, member: Group | Machine, needsRanking = true): Promise<void> {
  const api = apiOfObject(member);
  // A group that cannot be read is reported when a Machine turns out to need it.
  const reads = readsOfEverything(api, member.namespace, member.clusterName);
  await collector.read(reads.map((read) => ({...read, isRequired: needsRanking && read.type === api.type})));
  if (collector.known.gap(api.type)) return;
  await followUp(
    collector,
    topLevelGroups(collector.known).filter((group) => clusterKeyOf(group) === clusterKeyOf(member)),
  );
}

function followUp(collector: Collector, groups: readonly Group[]): Promise<void> {
  return inRounds(
    collector,
    groups.map((group) => (controllerOf(group).reads.followUps ?? []).map((round) => (known) => round(group, known))),
  );
}

/** What the groups that were read need beyond their members: the inputs of their rules, and the owners of their counts. */
export async function readInputs(collector: Collector): Promise<void> {
  const byController = [...groupBy(allGroups(collector.known), controllerOf)];

  await Promise.all([
    readOwners(collector),
    inRounds(
      collector,
      byController.map(([{reads}, groups]) => (reads.inputs ?? []).map((round) => (known) => round({groups}, known))),
    ),
  ]);
}

/** An owner that has been read may show one above it, so this goes on until nothing new is asked for. */
export async function readOwners(collector: Collector): Promise<void> {
  const {known} = collector;
  const reads = topLevelGroups(known).flatMap((group) => ownerReads(group, known));
  const hasListed = await collector.read(wholeLists(reads));
  if ((await collector.read(reads)) || hasListed) await readOwners(collector);
}

/** In a fleet, one list of a kind is cheaper than a request for each owner. */
function wholeLists(reads: readonly Read[]): Read[] {
  const byName = uniqueBy(
    reads.filter(({filter}) => filter.name !== undefined),
    ({type, filter}) => `${kindId(type)} ${filter.namespace ?? ''}/${filter.name ?? ''}`,
  );
  return [...groupBy(byName, ({type}) => kindId(type)).values()].flatMap(([first, ...others]) => {
    if (!first || others.length < MAX_SINGLE_LOOKUPS) return [];
    const {namespace} = first.filter;
    return [
      {
        ...first,
        filter: {namespace: others.every(({filter}) => filter.namespace === namespace) ? namespace : undefined},
      },
    ];
  });
}

/** The first round of each sequence side by side, then the second, and so on. */
async function inRounds(
  collector: Collector,
  sequences: readonly (readonly ((known: Snapshot) => readonly Read[])[])[],
): Promise<void> {
  for (let index = 0; sequences.some((rounds) => index < rounds.length); index++) {
    await collector.read(sequences.flatMap((rounds) => rounds[index]?.(collector.known) ?? []));
  }
}
