import {LABEL} from '../../model/keys.js';
import {groupKindOf} from '../../model/kinds.js';
import {
  hasLabel,
  isDeleting,
  upToDateReport,
  type Identity,
  type Machine,
  type Reference,
} from '../../model/objects.js';
import {groupBy} from '../../util/collections.js';
import type {Filter} from '../list.js';
import type {Collector} from './collector.js';

interface Wanted extends Reference, Identity {
  readonly clusterName: string;
}

/** Reads KubeadmConfigs and infrastructure machines for the control plane Machines that do not report being up to date or not. */
export async function readOutdatedInputs(
  collector: Collector,
  namespace: string | undefined,
  distrustsReports: boolean,
): Promise<void> {
  const controlPlanes = new Map(
    collector.all('KubeadmControlPlane').map((one) => [`${one.namespace}/${one.clusterName}`, one]),
  );
  const needsInputs = (machine: Machine): boolean => {
    const controlPlane = controlPlanes.get(`${machine.namespace}/${machine.clusterName}`);
    if (!controlPlane || !hasLabel(machine, LABEL.controlPlane) || isDeleting(machine)) return false;
    return distrustsReports || !upToDateReport(controlPlane, machine);
  };
  const wanted = collector
    .all('Machine')
    .filter(needsInputs)
    .flatMap(({configRef, infrastructureRef, namespace, clusterName}) =>
      [configRef, infrastructureRef].flatMap((ref): Wanted[] => (ref ? [{...ref, namespace, clusterName}] : [])),
    );
  await Promise.all([...groupBy(wanted, groupKindOf).values()].map((refs) => readKind(collector, refs, namespace)));
}

async function readKind(collector: Collector, refs: readonly Wanted[], namespace: string | undefined): Promise<void> {
  const [first] = refs;
  if (!first) return;
  const list = (filter: Filter): Promise<readonly Identity[]> =>
    first.kind === 'KubeadmConfig' ? collector.list(first.kind, filter) : collector.listInfrastructure(first, filter);
  const isOneCluster = refs.every((ref) => ref.clusterName === first.clusterName && ref.namespace === first.namespace);
  const narrowing = isOneCluster
    ? {namespace: first.namespace, labels: {[LABEL.clusterName]: first.clusterName}}
    : {namespace};
  const found = new Set(
    (await list({...narrowing, selector: LABEL.controlPlane})).map((one) => `${one.namespace}/${one.name}`),
  );
  if (collector.gaps.has(groupKindOf(first))) return;
  // An object that does not exist counts as matching, so one that only lacks the labels must not pass for that.
  const missing = refs.filter((ref) => !found.has(`${ref.namespace}/${ref.name}`));
  if (missing.length > 0) await list({namespace: narrowing.namespace});
}
