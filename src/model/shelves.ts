/** A Snapshot's indexes. Each is built on first use, so that planning a fleet takes time in line with its size. */

import {groupBy, remember} from '../util/collections.js';
import {containsAll, type StringMap} from '../util/json.js';
import type {ApiKind} from './kinds.js';
import {type ApiObject, controllingReference, hasLabel} from './objects.js';

/** Up to this many objects, a search is cheaper than an index of labels. */
const FEW = 64;

/** The objects of one kind in one namespace. */
class Shelf {
  private byName: Map<string, ApiObject> | undefined;
  private byController: Map<string | undefined, ApiObject[]> | undefined;
  private readonly byLabel = new Map<string, Map<string | undefined, ApiObject[]>>();

  constructor(private readonly objects: readonly ApiObject[]) {}

  named(name: string): ApiObject | undefined {
    this.byName ??= new Map(this.objects.map((object) => [object.name, object]));
    return this.byName.get(name);
  }

  controlledBy(uid: string): readonly ApiObject[] | undefined {
    this.byController ??= groupBy(this.objects, (one) => controllingReference(one)?.uid);
    return this.byController.get(uid);
  }

  labelled(labels: StringMap): readonly ApiObject[] {
    const keys = Object.keys(labels);
    if (keys.length === 0) return [];
    const fewest = keys.reduce((least, key) => {
      const some = least.length > FEW ? (this.byValueOf(key).get(labels[key]) ?? []) : least;
      return some.length < least.length ? some : least;
    }, this.objects);
    return fewest.filter((object) => containsAll(object.labels, labels));
  }

  private byValueOf(key: string): ReadonlyMap<string | undefined, readonly ApiObject[]> {
    return remember(this.byLabel, key, () =>
      groupBy(this.objects, (object) => (hasLabel(object, key) ? object.labels[key] : undefined)),
    );
  }
}

interface OfKind {
  readonly objects: readonly ApiObject[];
  shelves?: ReadonlyMap<string, Shelf>;
}

export class Shelves {
  /** By kind, and then by API group. */
  private readonly kinds = new Map<string, Map<string, OfKind>>();

  constructor(objects: readonly ApiObject[]) {
    for (const [kind, some] of groupBy(objects, ({type}) => type.kind)) {
      const byGroup = [...groupBy(some, ({type}) => type.apiGroup)];
      this.kinds.set(kind, new Map(byGroup.map(([apiGroup, ofKind]) => [apiGroup, {objects: ofKind}])));
    }
  }

  all({kind, apiGroup}: ApiKind): readonly ApiObject[] | undefined {
    return this.kinds.get(kind)?.get(apiGroup)?.objects;
  }

  in(namespace: string, {kind, apiGroup}: ApiKind): Shelf | undefined {
    const ofKind = this.kinds.get(kind)?.get(apiGroup);
    if (!ofKind) return undefined;
    ofKind.shelves ??= new Map(
      [...groupBy(ofKind.objects, (one) => one.namespace)].map(([name, some]) => [name, new Shelf(some)]),
    );
    return ofKind.shelves.get(namespace);
  }
}
