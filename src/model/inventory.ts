import {append, remember} from '../util/collections.js';
import {containsAll, type StringMap} from '../util/json.js';
import {groupKindOf, KINDS, type Kind} from './kinds.js';
import {
  controllingReference,
  type AnyObject,
  type InfrastructureMachine,
  type Machine,
  type ObjectOfKind,
  type Reference,
} from './objects.js';
import type {Gap, Snapshot} from './snapshot.js';

const keyOf = (...parts: readonly string[]): string => parts.join('\0');

/** Built once per Snapshot, so that planning a whole fleet takes time in line with its size. */
class Indexes {
  readonly byKind = new Map<Kind, AnyObject[]>();
  readonly byName = new Map<string, AnyObject>();
  readonly byController = new Map<string, AnyObject[]>();
  /** By kind and label key, then by namespace and value. Filled on first use. */
  readonly byLabel = new Map<string, Map<string, AnyObject[]>>();
  readonly answers = new Map<string, Map<AnyObject, readonly Machine[]>>();
  readonly infrastructure = new Map<string, InfrastructureMachine>();

  constructor({objects, infrastructureMachines}: Snapshot) {
    for (const object of objects) {
      append(this.byKind, object.kind, object);
      this.byName.set(keyOf(object.kind, object.namespace, object.name), object);
      append(this.byController, keyOf(object.kind, object.namespace, controllingReference(object)?.uid ?? ''), object);
    }
    for (const machine of infrastructureMachines) {
      this.infrastructure.set(keyOf(machine.groupKind, machine.namespace, machine.name), machine);
    }
  }
}

/** Look-ups in a Snapshot. */
export class Inventory {
  private readonly views = new Map<readonly Machine[], readonly Machine[]>();

  constructor(
    readonly snapshot: Snapshot,
    private readonly indexes: Indexes = new Indexes(snapshot),
    private readonly replacements: ReadonlyMap<AnyObject | undefined, Machine> = new Map(),
  ) {}

  /** The same inventory, as it would be if these Machines had other annotations. */
  assuming(machines: readonly Machine[]): Inventory {
    if (machines.length === 0) return this;
    const changed = machines.map(
      (machine) => [this.indexes.byName.get(keyOf('Machine', machine.namespace, machine.name)), machine] as const,
    );
    return new Inventory(this.snapshot, this.indexes, new Map([...this.replacements, ...changed]));
  }

  /** Keeps a list of Machines that every rule set and every what-if would work out again. It must not depend on annotations. */
  remember(
    object: AnyObject,
    question: string,
    find: (inventory: Inventory) => readonly Machine[],
  ): readonly Machine[] {
    const answers = remember(this.indexes.answers, question, () => new Map<AnyObject, readonly Machine[]>());
    const machines = remember(answers, object, () => find(new Inventory(this.snapshot, this.indexes)));
    return this.replacements.size > 0 ? remember(this.views, machines, () => this.view<'Machine'>(machines)) : machines;
  }

  all<K extends Kind>(kind: K): ObjectOfKind<K>[] {
    return this.view(this.indexes.byKind.get(kind));
  }

  get<K extends Kind>(kind: K, namespace: string, name: string): ObjectOfKind<K> | undefined {
    const object = this.indexes.byName.get(keyOf(kind, namespace, name));
    return this.view<K>(object && [object])[0];
  }

  controlledBy<K extends Kind>(kind: K, owner: AnyObject): ObjectOfKind<K>[] {
    return this.view(this.indexes.byController.get(keyOf(kind, owner.namespace, owner.uid)));
  }

  /** The objects that have all of these labels. No labels select nothing. */
  labelled<K extends Kind>(kind: K, namespace: string, labels: StringMap): ObjectOfKind<K>[] {
    const [rarest] = Object.entries(labels)
      .map(([key, value]) => this.valuesOfLabel(kind, key).get(keyOf(namespace, value)) ?? [])
      .sort((a, b) => a.length - b.length);
    return this.view(rarest?.filter((object) => containsAll(object.labels, labels)));
  }

  infrastructureMachine(namespace: string, ref: Reference): InfrastructureMachine | undefined {
    return this.indexes.infrastructure.get(keyOf(groupKindOf(ref), namespace, ref.name));
  }

  /** Set when objects of this kind may exist but were not read. */
  gap(kind: Kind | Reference): Gap | undefined {
    return this.snapshot.gaps.get(groupKindOf(typeof kind === 'string' ? KINDS[kind] : kind));
  }

  /** Only a live read can show that an object does not exist. A dump may just leave it out. */
  isKnownMissing(kind: Kind, namespace: string, name: string): boolean {
    return this.snapshot.origin.kind === 'cluster' && !this.gap(kind) && !this.get(kind, namespace, name);
  }

  private valuesOfLabel(kind: Kind, key: string): Map<string, AnyObject[]> {
    return remember(this.indexes.byLabel, keyOf(kind, key), () => {
      const values = new Map<string, AnyObject[]>();
      for (const object of this.indexes.byKind.get(kind) ?? []) {
        const value = object.labels[key];
        if (typeof value === 'string') append(values, keyOf(object.namespace, value), object);
      }
      return values;
    });
  }

  private view<K extends Kind>(objects: readonly AnyObject[] = []): ObjectOfKind<K>[] {
    return objects.map((object) => this.replacements.get(object) ?? object) as ObjectOfKind<K>[];
  }
}
