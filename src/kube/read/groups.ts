/** Which lists to ask for, so that a plan has everything it needs and little else. */
import {LABEL} from '../../model/keys.js';
import {GROUP_KINDS, type Kind} from '../../model/kinds.js';
import {
  controllingReference,
  hasLabel,
  type AnyObject,
  type MachineDeployment,
  type MachineSet,
} from '../../model/objects.js';
import type {Target} from '../../model/target.js';
import {sumBy, uniqueBy} from '../../util/collections.js';
import {containsAll, type StringMap} from '../../util/json.js';
import type {Filter} from '../list.js';
import type {Collector} from './collector.js';

export interface Scope {
  /** Undefined for all namespaces. */
  readonly namespace: string | undefined;
  readonly capiCluster?: string | undefined;
  readonly target?: Target | undefined;
}

export function inCluster(
  namespace: string | undefined,
  clusterName: string | undefined,
  labels: StringMap = {},
): Filter {
  return {namespace, labels: clusterName === undefined ? labels : {...labels, [LABEL.clusterName]: clusterName}};
}

/** Every group in the namespace, or of one Cluster, with all their Machines. */
export function listsOfEverything(
  namespace: string | undefined,
  clusterName: string | undefined,
): {kind: Kind; filter: Filter; isRequired: boolean}[] {
  const filter = inCluster(namespace, clusterName);
  return [
    ...(['Machine', 'MachineSet', 'MachineDeployment'] as const).map((kind) => ({kind, filter, isRequired: true})),
    {kind: 'MachinePool', filter, isRequired: false},
    // Nothing guarantees the label on a control plane.
    {kind: 'KubeadmControlPlane', filter: {namespace}, isRequired: false},
    {kind: 'Cluster', filter: {namespace, name: clusterName}, isRequired: false},
  ];
}

export async function readEverything(
  collector: Collector,
  namespace: string | undefined,
  clusterName: string | undefined,
): Promise<void> {
  const lists = listsOfEverything(namespace, clusterName);
  await Promise.all(
    lists.map(({kind, filter, isRequired}) =>
      isRequired ? collector.require(kind, filter) : collector.list(kind, filter),
    ),
  );
}

export async function readScope(collector: Collector, scope: Scope): Promise<void> {
  const {namespace, capiCluster, target} = scope;
  if (!target) {
    await readEverything(collector, namespace, capiCluster);
    // For the nearest names, should there be no such Cluster.
    if (capiCluster !== undefined && collector.all('Cluster').length === 0)
      await collector.list('Cluster', {namespace});
    return;
  }
  const found = await locate(collector, scope, target);
  const anchors = found.filter((one) => (capiCluster ?? clusterNameOf(one)) === clusterNameOf(one));
  if (anchors.length === 0) {
    const kinds =
      target.kind === 'Node'
        ? []
        : target.kind === 'Machine'
          ? (['Machine'] as const)
          : ([...GROUP_KINDS, 'Cluster'] as const);
    await Promise.all(kinds.map((kind) => collector.list(kind, {namespace})));
  } else if (
    uniqueBy(anchors, ({kind, namespace, name}) => `${kind}/${namespace}/${name}`).length === 1 &&
    anchors[0]
  ) {
    // With several matches the name is ambiguous, and planning says so.
    await readAround(collector, anchors[0]);
  }
}

function clusterNameOf(object: AnyObject): string {
  return 'clusterName' in object ? object.clusterName : object.name;
}

async function locate(
  collector: Collector,
  {namespace, capiCluster}: Scope,
  {kind, name}: Target,
): Promise<AnyObject[]> {
  const clustersWithOtherControlPlane = async (): Promise<AnyObject[]> =>
    (await collector.list('Cluster', {namespace, name: capiCluster})).filter(
      ({controlPlaneRef: ref}) => ref?.name === name && ref.kind !== 'KubeadmControlPlane',
    );
  if (kind === 'Node')
    return (await collector.require('Machine', inCluster(namespace, capiCluster))).filter(({node}) => node === name);
  if (kind === 'OtherControlPlane') return clustersWithOtherControlPlane();
  if (kind) return (await collector.require(kind, {namespace, name})).filter((object) => object.name === name);

  const byEntry = (['MachineDeployment', 'MachinePool'] as const).map(async (groupKind) => {
    const label = groupKind === 'MachinePool' ? LABEL.topologyPool : LABEL.topologyDeployment;
    const groups = await collector.list(groupKind, {namespace, labels: {[label]: name}});
    return groups.filter((group) => group.labels[label] === name && hasLabel(group, LABEL.topologyOwned));
  });
  const byName = GROUP_KINDS.map(async (groupKind) =>
    (await collector.list(groupKind, {namespace, name})).filter((one) => one.name === name),
  );
  return (await Promise.all([...byName, ...byEntry, clustersWithOtherControlPlane()])).flat();
}

/** Reads what the plan for this object's group needs. */
export async function readAround(collector: Collector, anchor: AnyObject): Promise<void> {
  const {namespace} = anchor;
  const clusterName = clusterNameOf(anchor);
  const machines = (labels?: StringMap): Promise<unknown> =>
    collector.require('Machine', inCluster(namespace, clusterName, labels));
  const controlPlaneMachines = (): Promise<unknown> =>
    collector.require('Machine', {...inCluster(namespace, clusterName), selector: LABEL.controlPlane});
  const members = (): Promise<unknown> => {
    switch (anchor.kind) {
      case 'MachineDeployment':
        return readDeployment(collector, anchor);
      case 'MachineSet':
        // Marks are judged by the whole MachineDeployment, so the Machines of its other sets are read too.
        return Promise.all([
          machines(controllingReference(anchor) ? undefined : anchor.selector.labels),
          readSiblings(collector, anchor),
        ]);
      case 'MachinePool':
        return machines();
      case 'Machine':
        return Promise.all([
          machines(),
          ...GROUP_KINDS.map((kind) =>
            collector.list(kind, kind === 'KubeadmControlPlane' ? {namespace} : inCluster(namespace, clusterName)),
          ),
        ]);
      default:
        return controlPlaneMachines();
    }
  };
  const [[cluster]] = await Promise.all([collector.list('Cluster', {namespace, name: clusterName}), members()]);
  if (anchor.kind === 'Machine') await readUnlabelledSets(collector, collector.all('MachineDeployment'));

  // Remediation waits for the control plane, so only then does it matter to workers.
  const isFlagged = collector.all('Machine').some(({conditions}) =>
    Object.values(conditions)
      .flat()
      .some(({type, status}) => type === 'OwnerRemediated' && status === 'False'),
  );
  const ref = cluster?.controlPlaneRef;
  if (isFlagged && ref?.kind === 'KubeadmControlPlane' && collector.all(ref.kind).length === 0)
    await collector.list(ref.kind, {namespace, name: ref.name});
}

function readSiblings(collector: Collector, set: MachineSet): Promise<unknown> {
  const filter = inCluster(set.namespace, set.clusterName);
  const owner = controllingReference(set);
  const name = owner?.kind === 'MachineDeployment' ? owner.name : undefined;
  return Promise.all([
    collector.list('MachineSet', filter),
    collector.list('MachineDeployment', name === undefined ? filter : {namespace: set.namespace, name}),
  ]);
}

async function readDeployment(collector: Collector, deployment: MachineDeployment): Promise<void> {
  const {namespace, clusterName, selector, uid} = deployment;
  await Promise.all([
    collector.require('MachineSet', {namespace, labels: selector.labels}),
    collector.require('Machine', inCluster(namespace, clusterName, selector.labels)),
  ]);
  await readUnlabelledSets(collector, [deployment]);
  const unreadSets = collector
    .all('MachineSet')
    .filter(
      (set) => (controllingReference(set)?.uid ?? uid) === uid && !containsAll(set.selector.labels, selector.labels),
    )
    .filter((set) => controllingReference(set) ?? containsAll(set.labels, selector.labels));
  await Promise.all(
    unreadSets.map((set) => collector.require('Machine', inCluster(namespace, set.clusterName, set.selector.labels))),
  );
}

/** A MachineDeployment keeps the sets it owns even if their labels no longer match. Its status gives them away. */
async function readUnlabelledSets(collector: Collector, deployments: readonly MachineDeployment[]): Promise<void> {
  const sets = collector.all('MachineSet');
  const suspect = deployments.find(({uid, statusReplicas, hasObservedSpec}) => {
    const owned = sets.filter((set) => controllingReference(set)?.uid === uid);
    return !hasObservedSpec || owned.length === 0 || sumBy(owned, (set) => set.statusReplicas) !== statusReplicas;
  });
  if (suspect) await collector.list('MachineSet', {namespace: suspect.namespace});
}
