/** The commands that findings and errors offer. Each reaches the same cluster as the run that printed it. */
import {groupName, type Group} from '../controllers/groups.js';
import type {Inventory} from '../model/inventory.js';
import {KINDS, resourceName, targetName, type Kind} from '../model/kinds.js';
import type {Identity} from '../model/objects.js';
import {PLUGIN, shellCommand} from '../util/shell.js';

type Word = string | number;

export function kubectlCommand({snapshot}: Inventory, namespace: string, ...words: readonly Word[]): string {
  return shellCommand('kubectl', ...words, '-n', namespace, ...snapshot.origin.connectionFlags);
}

export function pluginCommand({snapshot: {origin}}: Inventory, namespace: string, ...words: readonly Word[]): string {
  return shellCommand(...PLUGIN, ...words, '-n', namespace, ...origin.connectionFlags);
}

export function explainCommand(inventory: Inventory, group: Group, ...flags: readonly Word[]): string {
  const files = inventory.snapshot.origin.fileFlags;
  return pluginCommand(inventory, group.namespace, 'explain', targetName(groupName(group)), ...flags, ...files);
}

export function qualifiedName({kind, name}: Identity & {readonly kind: Kind}): string {
  return `${resourceName(KINDS[kind])}/${name}`;
}

/** With their kind, so that a name can be taken neither for a flag nor for another Machine's Node. */
export function machineArguments(machines: readonly {readonly name: string}[]): string[] {
  return machines.map(({name}) => `machine/${name}`);
}
