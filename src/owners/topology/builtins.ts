/** The variable `builtin`. Upstream: `variables.Global` and its twins for each kind of group. */

import {ANNOTATION, LABEL} from '../../model/keys.js';
import type {ObjectId} from '../../model/manifest-change.js';
import {type JsonObject, listAt, textAt, valueAt, without} from '../../util/json.js';
import {classOf} from './edits.js';
import {copyOf} from './inputs.js';
import type {Entry, Inputs} from './inputs.js';

/** Go leaves out what is empty. */
function filled(map: JsonObject): JsonObject | undefined {
  const entries = Object.entries(map).filter(([, value]) => value !== undefined && value !== null);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function metadataOf(
  holders: readonly unknown[],
  ownLabels: JsonObject,
  hidden: readonly string[] = [],
): JsonObject | undefined {
  const merged = (key: string): JsonObject =>
    Object.fromEntries(holders.flatMap((one) => Object.entries(without(valueAt(one, 'metadata', key)))));
  return filled({
    labels: {...merged('labels'), ...ownLabels},
    annotations: filled(without(merged('annotations'), ANNOTATION.lastApplied, ANNOTATION.conversionData, ...hidden)),
  });
}

const labelsOfTopology = ({name}: ObjectId): JsonObject => ({[LABEL.clusterName]: name, [LABEL.topologyOwned]: ''});

function ipFamilyOf(blocks: readonly unknown[]): string {
  const [family = 'IPv4', another] = new Set(blocks.map((block) => (String(block).includes(':') ? 'IPv6' : 'IPv4')));
  return another ? 'DualStack' : family;
}

export function clusterBuiltins({id, cluster, rules}: Inputs): JsonObject | undefined {
  const network = valueAt(cluster, 'spec', 'clusterNetwork');
  const [pods = [], services = []] = ['pods', 'services'].map((key) => listAt(network, key, 'cidrBlocks'));
  const {name, namespace} = classOf(id, cluster) ?? {};
  return filled({
    name: id.name,
    namespace: id.namespace,
    uid: rules.showsGroupMetadata ? (textAt(cluster, 'metadata', 'uid') ?? id.name) : undefined,
    metadata: rules.showsClusterMetadata ? metadataOf([cluster], labelsOfTopology(id)) : undefined,
    network: filled({
      serviceDomain: textAt(network, 'serviceDomain'),
      pods: pods.length > 0 ? pods : undefined,
      services: services.length > 0 ? services : undefined,
      ipFamily: network && !rules.showsClassRef ? ipFamilyOf([...pods, ...services]) : undefined,
    }),
    topology: filled({
      version: textAt(cluster, 'spec', 'topology', 'version'),
      class: name,
      classNamespace: rules.showsClusterMetadata ? namespace : undefined,
      classRef: rules.showsClassRef ? {name, namespace} : undefined,
    }),
  });
}

/** What does not exist yet gets a random name, for which the Cluster's stands in. */
export function groupBuiltins(
  {section, name, settings, groupClass, group}: Omit<Entry, 'data'>,
  version: string | undefined,
  {id, rules}: Inputs,
): JsonObject {
  if (section === 'infrastructure') return {};
  const [infrastructureRef, configRef] = (['machine', 'bootstrap'] as const).map((part) => ({
    name: copyOf(group, part)?.name ?? id.name,
  }));
  const common = {name: group?.name ?? id.name, version, replicas: valueAt(settings, 'replicas')};
  const metadata = (labels: JsonObject, hidden: readonly string[]): JsonObject | undefined =>
    rules.showsGroupMetadata
      ? metadataOf([groupClass?.settings, settings], {...labelsOfTopology(id), ...labels}, hidden)
      : undefined;
  if (section === 'controlPlane') {
    const hasMachines = groupClass?.recipes.some(({part}) => part === 'machine');
    return {
      controlPlane: filled({
        ...common,
        metadata: metadata({}, []),
        machineTemplate: hasMachines ? {infrastructureRef} : undefined,
      }),
    };
  }
  const label = section === 'machinePools' ? LABEL.topologyPool : LABEL.topologyDeployment;
  const own = {topologyName: name, class: valueAt(settings, 'class'), infrastructureRef, bootstrap: {configRef}};
  return {
    [section.slice(0, -1)]: filled({
      ...common,
      ...own,
      metadata: metadata({[label]: name}, [ANNOTATION.deferUpgrade, ANNOTATION.holdUpgradeSequence]),
    }),
  };
}
