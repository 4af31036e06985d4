/** A Cluster with a class and its templates, at one moment: all that a pass of the topology controller reads. */

import {topologyEntryName} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {heldEntries} from '../../model/decode/cluster.js';
import type {Group} from '../../model/objects.js';
import {type JsonObject, listAt, textAt, valueAt} from '../../util/json.js';
import {clusterBuiltins, groupBuiltins} from './builtins.js';
import {type Section, WORKER_SECTIONS} from './cluster-class.js';
import type {Entry, Inputs} from './inputs.js';
import {defaulted, valuesIn} from './variables.js';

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
