/** A Cluster with a class and its templates, at one moment: all that a pass of the topology controller reads. */

import {topologyEntryName} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {heldEntries} from '../../model/decode/cluster.js';
import type {ObjectId} from '../../model/manifest-change.js';
import type {Group, Reference} from '../../model/objects.js';
import {type JsonObject, listAt, textAt, valueAt} from '../../util/json.js';
import {clusterBuiltins, groupBuiltins} from './builtins.js';
import {
  type ClusterClass,
  type GroupClass,
  type Part,
  type Section,
  type SourceRef,
  WORKER_SECTIONS,
} from './cluster-class.js';
import type {TopologyRules} from './rules.js';
import {defaulted, valuesIn} from './variables.js';

/** One group of the topology, or its infrastructure cluster. */
export interface Entry {
  readonly section: Section;
  readonly name: string;
  /** As the topology has it. */
  readonly settings: unknown;
  readonly groupClass: GroupClass | undefined;
  readonly group: Group | undefined;
  /** An annotation holds back its upgrade. */
  readonly isHeld: boolean;
  readonly overrides: JsonObject;
  /** What its patches can read. */
  readonly data: JsonObject;
}

export interface Inputs {
  readonly id: ObjectId;
  /** In the newest API version. */
  readonly cluster: JsonObject;
  readonly clusterClass: ClusterClass | undefined;
  readonly sourceOf: (reference: SourceRef) => JsonObject | undefined;
  /** Those that exist, by `entryKey`. */
  readonly groups: ReadonlyMap<string, Group>;
  readonly rules: TopologyRules;
  /** The version that the groups are being moved to, unless they are held. */
  readonly upgradeTo: string | undefined;
  /** In place of the Cluster's own, as an earlier write has stored them. */
  readonly stored?: JsonObject;
}

export interface TopologyState extends Inputs {
  readonly version: string | undefined;
  readonly variables: JsonObject;
  readonly entries: ReadonlyMap<string, Entry>;
}

export function entryKey({section, name}: Pick<Entry, 'section' | 'name'>): string {
  return `${section} ${name}`;
}

/** Undefined for a group that no topology can hold. */
export function placeOf(group: Group): Pick<Entry, 'section' | 'name'> | undefined {
  const {role, topology} = controllerOf(group);
  const name = topologyEntryName(group);
  if (role === 'control-plane') return {section: 'controlPlane', name: ''};
  return topology && name ? {section: topology.list, name} : undefined;
}

/** The template that the controller has made for a group. */
export function copyOf(group: Group | undefined, part: Part): Reference | undefined {
  const [machine, bootstrap] = (group && controllerOf(group).edits.templates?.(group)) ?? [];
  const reference = {own: undefined, machine, bootstrap}[part];
  return reference?.name ? reference : undefined;
}

/** The entry's value, or else that of its class. */
export function settingOf({settings, groupClass}: Entry, ...path: readonly string[]): string | undefined {
  return textAt(settings, ...path) ?? textAt(groupClass?.settings, ...path);
}

export function stateOf(inputs: Inputs): TopologyState {
  const {cluster, clusterClass, groups, stored} = inputs;
  const topology = valueAt(cluster, 'spec', 'topology');
  const version = textAt(topology, 'version');
  const variables = defaulted(stored ?? valuesIn(listAt(topology, 'variables')), clusterClass, false);
  const ofCluster = clusterBuiltins(inputs);
  const entryOfSettings = (section: Section, settings: unknown, isHeld = false): [string, Entry] => {
    const [name = '', className = ''] = ['name', 'class'].map((key) => textAt(settings, key));
    const group = groups.get(entryKey({section, name}));
    const groupClass = clusterClass?.groups.find((one) => one.section === section && one.name === className);
    const overrides = defaulted(valuesIn(listAt(settings, 'variables', 'overrides')), clusterClass, true);
    const entry = {section, name, settings, groupClass, group, isHeld, overrides};
    const own = groupBuiltins(entry, (isHeld ? undefined : inputs.upgradeTo) ?? group?.version ?? version, inputs);
    return [entryKey(entry), {...entry, data: {...variables, ...overrides, builtin: {cluster: ofCluster, ...own}}}];
  };
  const workers = WORKER_SECTIONS.flatMap((section) => {
    const list = listAt(topology, 'workers', section);
    const held = heldEntries(list);
    return list.map((settings, index) => entryOfSettings(section, settings, held[index]));
  });
  const entries = new Map([
    entryOfSettings('infrastructure', undefined),
    entryOfSettings('controlPlane', valueAt(topology, 'controlPlane')),
    ...workers,
  ]);
  return {...inputs, version, variables, entries};
}
