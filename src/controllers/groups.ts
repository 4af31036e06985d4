/** The groups of a Snapshot, as the registry's modules see them. */
import type {Gap} from '../model/gap.js';
import {LABEL} from '../model/keys.js';
import {CLUSTER_CLASS, CONTROL_PLANE_GROUP, kindId, type ObjectType, typeReferredTo} from '../model/kinds.js';
import {MarkKeys} from '../model/marks.js';
import {
  CLUSTER,
  controllingReference,
  type Group,
  hasLabel,
  isA,
  isGroup,
  type Machine,
  MACHINE,
} from '../model/objects.js';
import type {Origin} from '../model/reading.js';
import type {Snapshot} from '../model/snapshot.js';
import {getCommand} from '../model/suggestions.js';
import type {WorkloadNode} from '../model/workload.js';
import {byName, compareText, groupBy, remember, uniqueBy} from '../util/collections.js';
import {opaqueController, opaqueControlPlane} from './control-plane/opaque.js';
import type {Controller} from './controller.js';
import {CLUSTER_API} from './machine/deletion-path.js';
import {
  apiOf,
  apiOfObject,
  controllerNamedBy,
  controllerOf,
  CONTROLLERS,
  machineApis,
  machineTypes,
} from './registry.js';
import {detectRelease, type Release} from './release/detect.js';

/** Everything that can be a target, the MachineSets of MachineDeployments included. */
export function allGroups(snapshot: Snapshot): readonly Group[] {
  return snapshot.memo(allGroups, (asRead) => {
    const ofRole = (role: Controller['role']): Group[] =>
      CONTROLLERS.filter((one) => one.role === role).flatMap(({type}) => asRead.all(type).sort(byName));
    return [...ofRole('control-plane'), ...opaqueGroups(asRead), ...ofRole('workers')].sort(
      (a, b) => compareText(a.namespace, b.namespace) || compareText(a.clusterName, b.clusterName),
    );
  });
}

function opaqueGroups(snapshot: Snapshot): Group[] {
  return snapshot.all(CLUSTER).flatMap((cluster) => {
    const reference = cluster.controlPlaneRef;
    if (!reference) return [];
    const controller = controllerNamedBy(reference);
    const standsIn =
      !controller || (controller.hasOpaqueStandIn && !snapshot.get(reference, cluster.namespace, reference.name));
    return standsIn ? [opaqueControlPlane(snapshot, cluster, reference)] : [];
  });
}

export function parentOf(snapshot: Snapshot, group: Group): Group | undefined {
  return controllerOf(group).parent?.(snapshot, group);
}

export function topLevelGroups(snapshot: Snapshot): readonly Group[] {
  return snapshot.memo(topLevelGroups, (asRead) => allGroups(asRead).filter((group) => !parentOf(asRead, group)));
}

export function machinesOf(snapshot: Snapshot, group: Group): readonly Machine[] {
  return controllerOf(group).members(snapshot, group);
}

/** A Machine's top-level group. */
export function groupOf(snapshot: Snapshot, machine: Machine): Group | undefined {
  // Controllers select by the label, which need not agree with the spec.
  const clusterKey = clusterKeyOf({
    type: machine.type,
    namespace: machine.namespace,
    clusterName: machine.labels[LABEL.clusterName] ?? machine.clusterName,
  });
  return snapshot.memo(groupOf, indexByCluster)(clusterKey).get(machine.name);
}

/** A group can only have Machines of its own clusterKey. */
export function clusterKeyOf(object: Pick<Group, 'type' | 'namespace' | 'clusterName'>): string {
  const {type, hasClusters} = apiOfObject(object);
  return `${type.apiGroup}/${object.namespace}/${hasClusters ? object.clusterName : ''}`;
}

function indexByCluster(snapshot: Snapshot): (cluster: string) => ReadonlyMap<string, Group> {
  const groups = groupBy(topLevelGroups(snapshot), clusterKeyOf);
  const members = new Map<string, Map<string, Group>>();
  const entriesOf = (group: Group): [string, Group][] => machinesOf(snapshot, group).map(({name}) => [name, group]);
  return (cluster) => remember(members, cluster, () => new Map(groups.get(cluster)?.flatMap(entriesOf)));
}

/** The name of the group's entry in its Cluster's topology. */
export function topologyEntryName(group: Group): string | undefined {
  const {topology} = controllerOf(group);
  return topology && hasLabel(group, LABEL.topologyOwned) ? group.labels[topology.entryLabel] : undefined;
}

export function isOpaque(group: {readonly type: ObjectType}): boolean {
  return controllerOf(group) === opaqueController;
}

export function releaseOf(snapshot: Snapshot, group: Group): Release {
  return detectRelease(snapshot, controllerOf(group).provider, group);
}

/** How the group's controller reads marks. A Machine of no group is taken for one that a MachineSet may adopt. */
export function markKeysOf(snapshot: Snapshot, holder: Group | Machine): MarkKeys {
  const {provider, markRules} = isGroup(holder)
    ? controllerOf(holder)
    : (CONTROLLERS.find((one) => one.hasDeletePolicy && apiOf(one).type === holder.type) ?? opaqueController);
  return new MarkKeys(markRules(detectRelease(snapshot, provider, holder).range));
}

/** The modules whose groups the objects show to exist, whether those were read or not. */
function controllersInUse(snapshot: Snapshot): ReadonlySet<Controller> {
  return snapshot.memo(controllersInUse, (snapshot) => {
    const kinds = snapshot.objects.flatMap((object) => [
      object.type,
      controllingReference(object),
      isA(object, CLUSTER) ? object.controlPlaneRef : undefined,
    ]);
    return new Set(kinds.flatMap((kind) => controllerNamedBy(kind) ?? []));
  });
}

/** Makes a complete dump. kubectl fails on a kind that is not installed, so an optional one needs a sign in `known`. */
export function dumpCommand(place: Pick<Origin, 'namespace' | 'connection'>, known?: Snapshot): string {
  const inUse = known && controllersInUse(known);
  const api =
    machineApis().find((one) => [...(inUse ?? [])].some((controller) => apiOf(controller) === one)) ?? CLUSTER_API;
  const types = CONTROLLERS.filter((one) => apiOf(one) === api && (one.reads.isRequired || inUse?.has(one))).map(
    ({type}) => type,
  );
  return getCommand(
    [
      ...(api.hasClusters ? [CLUSTER] : []),
      ...types,
      api.type,
      api.healthCheck,
      ...(known ? typesOfClasses(known) : []),
    ],
    place,
  );
}

/** ClusterClasses and their kinds of templates, if any Cluster has a topology. */
export function typesOfClasses(snapshot: Snapshot): ObjectType[] {
  return snapshot.memo(typesOfClasses, () => {
    const clusters = snapshot.all(CLUSTER).filter(({topology}) => topology);
    const groups = topLevelGroups(snapshot).filter((group) => snapshot.clusterOf(group)?.topology);
    const templates = [
      ...clusters.flatMap(({infrastructureRef, controlPlaneRef}) => [infrastructureRef, controlPlaneRef]),
      ...groups.flatMap((group) => controllerOf(group).edits.templates?.(group) ?? []),
    ].flatMap((one) => (one?.kind ? typeReferredTo({...one, kind: one.kind.replace(/(Template)?$/, 'Template')}) : []));
    return clusters.length > 0 ? [CLUSTER_CLASS, ...uniqueBy(templates, kindId)] : [];
  });
}

/** Any resource that is named like a control plane may be one. `resource` is in lower case. */
export function opaqueTypeSpelled({
  resource,
  apiGroup,
}: {
  readonly resource: string;
  readonly apiGroup: string;
}): ObjectType | undefined {
  const isControlPlane = /controlplanes?$/.test(resource) && (apiGroup === '' || apiGroup === CONTROL_PLANE_GROUP);
  return isControlPlane ? typeReferredTo({apiGroup: CONTROL_PLANE_GROUP, kind: resource.replace(/s$/, '')}) : undefined;
}

/** The groups that list this Node themselves, as a pool without Machines does. */
export function groupsWithNode(snapshot: Snapshot, node: string): Group[] {
  return allGroups(snapshot).filter((group) => controllerOf(group).nodes?.(group).includes(node));
}

/** Also where the group itself could not be read, and only its kind is known. */
export function whyMarksAreIgnored({type}: Group): string | undefined {
  return controllerNamedBy(type)?.ignoresMarks;
}

export function allMachines(snapshot: Snapshot): Machine[] {
  return machineTypes().flatMap((type) => snapshot.all(type));
}

/** Set if no kind of Machine was read. */
export function machinesGap(snapshot: Snapshot): Gap | undefined {
  return machineTypes().every((type) => snapshot.gap(type)) ? snapshot.gap(MACHINE) : undefined;
}

/** All the Machines that share a workload cluster with this group or Machine. */
export function machinesBeside(snapshot: Snapshot, member: Group | Machine): readonly Machine[] {
  return (
    snapshot.memo(machinesBeside, (asRead) => groupBy(allMachines(asRead), clusterKeyOf)).get(clusterKeyOf(member)) ??
    []
  );
}

/** By name. Undefined unless the Nodes of its Cluster were read. */
export function nodesBeside(
  snapshot: Snapshot,
  member: Group | Machine,
): ReadonlyMap<string, WorkloadNode> | undefined {
  const nodes = snapshot.nodes?.get(clusterKeyOf(member));
  return nodes && 'cause' in nodes ? undefined : nodes;
}

export function nodeOf(snapshot: Snapshot, machine: Machine): WorkloadNode | undefined {
  return nodesBeside(snapshot, machine)?.get(machine.node ?? '');
}
