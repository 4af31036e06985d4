/** Every command that is offered for pasting is built here, so that each keeps the user's cluster and flags. */
import {join} from 'shlex';
import {isOfClusterApi, NODE, type ObjectType, qualifiedName, resourceName, targetName} from '../model/kinds.js';
import {MACHINE, type Machine} from '../model/objects.js';
import type {MachineSelection} from '../model/selection.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/target.js';
import type {UserFlags} from '../model/user-flags.js';
import {groupBy} from '../util/collections.js';

type Word = string | number;
type Named = {readonly name: string};
type Typed = Named & {readonly type: ObjectType};

const WORKLOAD_FLAGS = ['workload-context', 'workload-kubeconfig', 'workload-file'] as const;

/** The flags of this run that each of the plugin's commands takes over. */
const KEPT_FLAGS = {
  explain: ['filename', 'recursive', 'now', 'capi-version', 'drain', ...WORKLOAD_FLAGS],
  marks: ['filename', 'recursive', 'now', 'capi-version'],
  deletions: ['filename', 'recursive', 'now', 'capi-version', 'drain', ...WORKLOAD_FLAGS],
  mark: ['reason', 'capi-version', 'dry-run'],
  unmark: ['capi-version', 'dry-run'],
  remove: [
    'reason',
    'capi-version',
    'dry-run',
    'allow',
    'no-scale',
    'wait',
    'timeout',
    'drain-check',
    'batch',
    'max-deletions',
    ...WORKLOAD_FLAGS,
  ],
  replace: [
    'reason',
    'capi-version',
    'dry-run',
    'allow',
    'no-surge',
    'wait',
    'timeout',
    'drain-check',
    'batch',
    'max-deletions',
    ...WORKLOAD_FLAGS,
  ],
} as const satisfies Record<string, readonly (keyof UserFlags)[]>;

function flagWords(flags: UserFlags, names: readonly (keyof UserFlags)[]): string[] {
  return names.flatMap((name) =>
    [flags[name] ?? []].flat().flatMap((value) => {
      if (typeof value === 'string') return name === 'filename' ? ['-f', value] : [`--${name}=${value}`];
      return value ? [`--${name}`] : [];
    }),
  );
}

/** With their kind, so that a name can be taken neither for a flag nor for another Machine's Node. */
export function machineArguments(machines: readonly (Named | Typed)[]): string[] {
  return machines.map((one) => ('type' in one && one.type !== MACHINE ? argumentFor(one) : `machine/${one.name}`));
}

/** Another API's kinds are qualified, as Cluster API may have an object of the same name. */
export function argumentFor(object: Typed): string {
  const {type, name} = object;
  return isOfClusterApi(type) || !type.short
    ? targetName(object)
    : `${type.kind.toLowerCase()}.${type.apiGroup}/${name}`;
}

/** Commands for one namespace, or without one for all of them. */
export class Commands {
  constructor(
    private readonly flags: UserFlags,
    private readonly namespace: string | undefined,
  ) {}

  explain(target?: Typed, replicas?: number): string {
    return this.plugin('explain', target ? [argumentFor(target)] : [], replicas);
  }

  deletions(machine: Typed, withDrain = false): string {
    return this.plugin(
      'deletions',
      machineArguments([machine]),
      undefined,
      withDrain && !this.flags.drain ? ['--drain'] : [],
    );
  }

  marks(): string {
    return this.plugin('marks', []);
  }

  /** It asks for consent anew, whatever this run was told. */
  write(command: 'mark' | 'unmark' | 'remove' | 'replace', machines: readonly Named[], replicas?: number): string {
    return this.plugin(command, machineArguments(machines), replicas);
  }

  /** By its Node, if that is how the user named it. */
  removeCalled(machine: Named, {type, name}: Target): string {
    return this.plugin('remove', type === NODE ? [`node/${name}`] : machineArguments([machine]));
  }

  /** Carries on with a removal that the user has agreed to, so only this keeps --yes. */
  resumeRemoval(machines: readonly Named[], replicas: number | undefined): string {
    return this.plugin('remove', machineArguments(machines), replicas, flagWords(this.flags, ['yes']));
  }

  /** The same `replace` again. Its notes tell a second run what is left. */
  resumeReplacement({words, selector}: MachineSelection): string {
    const selecting = selector === undefined ? [] : [`--selector=${selector}`];
    return this.plugin(
      'replace',
      [...words.map(({typed}) => typed), ...selecting],
      undefined,
      flagWords(this.flags, ['yes']),
    );
  }

  /** For another way than this run was asked to take. */
  with(flags: UserFlags): Commands {
    return new Commands({...this.flags, ...flags}, this.namespace);
  }

  /** `kubectl get` for whole kinds. */
  get(types: readonly Pick<ObjectType, 'plural' | 'apiGroup'>[], ...options: readonly Word[]): string {
    return this.kubectl(['get', types.map(resourceName).join(',')], options);
  }

  /** Makes a dump that is complete enough to plan from. */
  dump(types: readonly ObjectType[]): string {
    return this.get(types, '-o', 'yaml', '--show-managed-fields');
  }

  describe(objects: readonly Typed[]): string {
    return this.kubectl(['describe', ...objects.map(qualifiedName)]);
  }

  removeKey(objects: readonly Typed[], place: 'annotations' | 'labels', key: string): string {
    // A key from a file could pass for a flag. No real key starts with a dash.
    return this.change(place === 'labels' ? 'label' : 'annotate', objects, `${key.replace(/^-+/, '')}-`);
  }

  annotate(object: Typed, key: string): string {
    return this.change('annotate', [object], `${key}=true`);
  }

  patch(object: Typed, type: 'merge' | 'json', patch: unknown): string {
    return this.change('patch', [object], `--type=${type}`, '-p', JSON.stringify(patch));
  }

  scale(object: Typed, from: number, to: number): string {
    return this.change('scale', [object], `--current-replicas=${from}`, `--replicas=${to}`);
  }

  delete(object: Typed): string {
    return this.change('delete', [object]);
  }

  private change(verb: string, objects: readonly Typed[], ...words: readonly Word[]): string {
    return this.kubectl([verb, ...objects.map(qualifiedName), ...words, ...flagWords(this.flags, ['dry-run'])]);
  }

  private plugin(
    command: keyof typeof KEPT_FLAGS,
    args: readonly string[],
    replicas?: number,
    more: readonly string[] = [],
  ): string {
    const count = replicas === undefined ? [] : ['--replicas', replicas];
    return this.kubectl([
      'capi-scaledown',
      command,
      ...args,
      ...count,
      ...flagWords(this.flags, [...KEPT_FLAGS[command], 'capi-cluster']),
      ...more,
    ]);
  }

  /** Every word is quoted as needed, so that text from a cluster cannot run. */
  private kubectl(words: readonly Word[], options: readonly Word[] = []): string {
    const scope = this.namespace === undefined ? ['-A'] : ['-n', this.namespace];
    return join(['kubectl', ...words, ...scope, ...options, ...(this.flags.connection ?? [])].map(String));
  }
}

export function commandsFor(snapshot: Snapshot, {namespace}: {readonly namespace: string | undefined}): Commands {
  return new Commands(snapshot.origin.flags, namespace);
}

/** Each command runs only if the one before it succeeded. */
export function inSequence(commands: readonly string[]): string {
  return commands.join(' && ');
}

/** Magnum's own way to a new count. It marks the Machines of these servers itself. */
export function magnumResize(cluster: string, nodeGroup: string, count: number, servers: readonly string[]): string {
  const removals = servers.flatMap((server) => ['--nodes-to-remove', server]);
  return join(['openstack', 'coe', 'cluster', 'resize', cluster, `${count}`, '--nodegroup', nodeGroup, ...removals]);
}

/** One command for each namespace that the Machines are in. */
export function writeInEach(snapshot: Snapshot, command: 'mark' | 'unmark', machines: readonly Machine[]): string {
  return inSequence(
    [...groupBy(machines, ({namespace}) => namespace)].map(([namespace, those]) =>
      commandsFor(snapshot, {namespace}).write(command, those),
    ),
  );
}
