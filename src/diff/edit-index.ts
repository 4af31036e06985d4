import {kindOfRaw, type RawObject} from '../model/decode/decoder.js';
import type {Edit, Proposal} from '../model/manifest-change.js';
import {type ApiKind, kindId} from '../model/kinds.js';
import type {Snapshot} from '../model/snapshot.js';
import {OWNERS} from '../owners/registry.js';
import {remember, uniqueBy} from '../util/collections.js';
import {type JsonObject, textAt} from '../util/json.js';
import {keyOf} from './submissions.js';

/** The edits of one change, by object. It notes which ones a module asked for, so that the others can be reported. */
export class EditIndex implements Proposal {
  readonly asked = new Set<string>();
  private readonly byKey: ReadonlyMap<string, Edit>;
  private readonly lookedUp: ReadonlyMap<string, RawObject>;
  private readonly matches = new Map<unknown, readonly Edit[]>();

  constructor(
    readonly snapshot: Snapshot,
    private readonly edits: readonly Edit[],
    lookUps: readonly RawObject[],
  ) {
    this.byKey = new Map(edits.map((edit) => [keyOf(edit, edit.namespace, edit.name), edit]));
    this.lookedUp = new Map(lookUps.map((raw) => [keyOfRaw(raw), raw]));
  }

  editOf(kind: ApiKind, namespace: string, name: string): Edit | undefined {
    const key = keyOf(kind, namespace, name);
    this.asked.add(key);
    return this.byKey.get(key);
  }

  rawOf(kind: ApiKind, namespace: string, name: string): JsonObject | undefined {
    const key = keyOf(kind, namespace, name);
    return this.byKey.get(key)?.after ?? this.lookedUp.get(key);
  }

  editsWhere(test: (edit: Edit) => boolean): readonly Edit[] {
    return remember(this.matches, test, () => this.edits.filter(test));
  }
}

export function keyOfRaw(raw: RawObject): string {
  return keyOf(
    kindOfRaw(raw),
    textAt(raw, 'metadata', 'namespace') ?? 'default',
    textAt(raw, 'metadata', 'name') ?? '',
  );
}

/** The kinds that have to be read whole before these edits can be judged. */
export function kindsToLookUp(edits: readonly Edit[]): ApiKind[] {
  return uniqueBy(
    edits.flatMap((edit) => OWNERS.flatMap((owner) => owner.edits?.lookUps?.(edit) ?? [])),
    kindId,
  );
}
