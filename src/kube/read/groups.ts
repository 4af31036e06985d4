/** Asks the registries which lists a plan needs, and reads those and little else. */
import {allGroups, groupsCalled, groupsWithNode, isOpaque, topLevelGroups} from '../../controllers/groups.js';
import {controllerOf, CONTROLLERS, groupTypes} from '../../controllers/registry.js';
import type {Inventory} from '../../model/inventory.js';
import {NODE} from '../../model/kinds.js';
import {CLUSTER, inCapiCluster, isGroup, MACHINE, type Group} from '../../model/objects.js';
import {inCluster, machinesIn, type Read} from '../../model/reads.js';
import {isCalled} from '../../model/selection.js';
import {isMachineTarget, type Target} from '../../model/target.js';
import {ownerReads} from '../../owners/ownership.js';
import {groupBy} from '../../util/collections.js';
import type {ParsedVersion} from '../../util/version.js';
import type {Collector} from './collector.js';

export interface Scope {
  /** Undefined for all namespaces. */
  readonly namespace: string | undefined;
  readonly capiCluster?: string | undefined;
  readonly target?: Target | undefined;
}

/** Every group in the namespace, or of one Cluster, with all their Machines. */
export function readsOfEverything(namespace: string | undefined, clusterName: string | undefined): Read[] {
  const filter = inCluster(namespace, clusterName);
  return [
    machinesIn(filter),
    // Nothing guarantees the Cluster's label on a control plane.
    ...CONTROLLERS.map(({type, role, reads: {isRequired}}) => ({
      type,
      filter: role === 'workers' ? filter : {namespace},
      isRequired,
    })),
    {type: CLUSTER, filter: {namespace, name: clusterName}},
  ];
}

export async function readScope(collector: Collector, scope: Scope): Promise<void> {
  const {namespace, capiCluster, target} = scope;
  if (!target) {
    await collector.read(readsOfEverything(namespace, capiCluster));
    // For the nearest names, should there be no such Cluster.
    if (collector.known.all(CLUSTER).length === 0) await collector.read([{type: CLUSTER, filter: {namespace}}]);
    return;
  }
  await collector.read(readsToFind(scope, target));
  const {known} = collector;
  const matches = isMachineTarget(target)
    ? known.all(MACHINE).filter((machine) => isCalled(machine, target))
    : groupsCalled(known, target);
  const [match, another] = matches.filter(inCapiCluster(capiCluster));
  // With several matches the name is ambiguous, and planning says so.
  if (another) return;
  if (match) return isGroup(match) ? readGroup(collector, match) : readCluster(collector, match);
  if (target.type === NODE) return readGroupWithNode(collector, scope, target.name);
  // For the nearest names.
  const types = target.type === MACHINE ? [MACHINE] : [...groupTypes(), CLUSTER];
  await collector.read(types.map((type) => ({type, filter: {namespace}})));
}

async function readGroupWithNode(collector: Collector, {namespace, capiCluster}: Scope, node: string): Promise<void> {
  await collector.read(
    CONTROLLERS.filter(({nodes}) => nodes).map(({type}) => ({type, filter: inCluster(namespace, capiCluster)})),
  );
  const [group] = groupsWithNode(collector.known, node);
  if (group) await readGroup(collector, group);
}

function readsToFind({namespace, capiCluster}: Scope, {type, name}: Target): Read[] {
  // An opaque control plane is known from its Cluster alone.
  const clusters = {type: CLUSTER, filter: {namespace, name: capiCluster}};
  if (type === NODE) return [machinesIn(inCluster(namespace, capiCluster))];
  if (type === MACHINE) return [machinesIn({namespace, name})];
  if (!type) {
    const byEntry = CONTROLLERS.flatMap((one) =>
      one.topology ? [{type: one.type, filter: {namespace, labels: {[one.topology.entryLabel]: name}}}] : [],
    );
    return [...groupTypes().map((one) => ({type: one, filter: {namespace, name}})), ...byEntry, clusters];
  }
  const mayBeOpaque = isOpaque({type}) || controllerOf({type}).hasOpaqueStandIn === true;
  return [{type, filter: {namespace, name}, isRequired: !mayBeOpaque}, ...(mayBeOpaque ? [clusters] : [])];
}

async function readGroup(collector: Collector, group: Group): Promise<void> {
  const cluster = {type: CLUSTER, filter: {namespace: group.namespace, name: group.clusterName}};
  await collector.read([cluster, ...controllerOf(group).reads.members(group)]);
  await followUp(collector, [group]);
}

/** All groups of one Cluster. Which of them counts a Machine, and what else a guard looks at, is not known beforehand. */
export async function readCluster(
  collector: Collector,
  {namespace, clusterName}: Pick<Group, 'namespace' | 'clusterName'>,
): Promise<void> {
  // A group that cannot be read is reported when a Machine turns out to need it.
  await collector.read(
    readsOfEverything(namespace, clusterName).map((read) => ({...read, isRequired: read.type === MACHINE})),
  );
  await followUp(collector, topLevelGroups(collector.known).filter(inCapiCluster(clusterName)));
}

function followUp(collector: Collector, groups: readonly Group[]): Promise<void> {
  return inRounds(
    collector,
    groups.map((group) => (controllerOf(group).reads.followUps ?? []).map((round) => (known) => round(group, known))),
  );
}

/** What the groups that were read need beyond their members: the inputs of their rules, and the owners of their counts. */
export async function readInputs(collector: Collector, stated: ParsedVersion | undefined): Promise<void> {
  const byController = [...groupBy(allGroups(collector.known), controllerOf)];

  await Promise.all([
    readOwners(collector),
    inRounds(
      collector,
      byController.map(([{reads}, groups]) =>
        (reads.inputs ?? []).map((round) => (known) => round({groups, stated}, known)),
      ),
    ),
  ]);
}

/** An owner that has been read may show one above it, so this goes on until nothing new is asked for. */
export async function readOwners(collector: Collector): Promise<void> {
  const {known} = collector;
  if (await collector.read(topLevelGroups(known).flatMap((group) => ownerReads(group, known))))
    await readOwners(collector);
}

/** The first round of each sequence side by side, then the second, and so on. */
async function inRounds(
  collector: Collector,
  sequences: readonly (readonly ((known: Inventory) => readonly Read[])[])[],
): Promise<void> {
  for (let index = 0; sequences.some((rounds) => index < rounds.length); index++) {
    await collector.read(sequences.flatMap((rounds) => rounds[index]?.(collector.known) ?? []));
  }
}
