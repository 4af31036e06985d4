import {shellCommand} from '../util/shell.js';
import {KINDS, resourceName, type Kind} from './kinds.js';

const USUAL_KINDS: readonly Kind[] = ['Cluster', 'KubeadmControlPlane', 'MachineDeployment', 'MachineSet', 'Machine'];

/** The `kubectl get` that makes a dump which is complete enough to plan from. */
export function dumpCommand(namespace: string | undefined, resources?: readonly string[]): string {
  const names = resources ?? USUAL_KINDS.map((kind) => resourceName(KINDS[kind]));
  const scope = namespace === undefined ? ['-A'] : ['-n', namespace];
  return shellCommand('kubectl', 'get', names.join(','), ...scope, '-o', 'yaml', '--show-managed-fields');
}
