/** The objects as they are now, undecoded. It notes what it was asked for and does not have, so that a reader can fetch that. */

import type {Link} from '../model/applying.js';
import {kindOfRaw, type RawObject} from '../model/decode/decoder.js';
import {type ApiKind, kindId} from '../model/kinds.js';
import {keyOf, type ObjectId, objectIdOf} from '../model/manifest-change.js';
import {append} from '../util/collections.js';
import {textAt} from '../util/json.js';

/** Without a namespace, it is wanted from all of them. */
export interface Wanted extends ApiKind {
  readonly namespace: string | undefined;
  readonly name: string;
  /** The API version to prefer. */
  readonly version?: string | undefined;
}

export function idOfRaw(raw: RawObject): ObjectId {
  const [namespace = '', name = ''] = ['namespace', 'name'].map((key) => textAt(raw, 'metadata', key));
  return {...kindOfRaw(raw), namespace, name};
}

const wantKey = (wanted: Wanted): string => keyOf({...wanted, namespace: wanted.namespace ?? '*'});

export class Present {
  private readonly byName = new Map<string, RawObject[]>();
  private readonly byKey = new Map<string, RawObject>();
  private readonly kinds = new Set<string>();
  /** For each request to a cluster, whether it was answered. */
  private readonly answers = new Map<string, boolean>();
  private readonly wanted = new Map<string, Wanted>();

  constructor(dump: readonly RawObject[] = []) {
    for (const raw of dump) {
      this.kinds.add(kindId(kindOfRaw(raw)));
      this.add(raw);
    }
  }

  /** One that has no namespace is found under any. */
  get(id: ObjectId, version?: string): RawObject | undefined {
    const found = this.peek(id);
    if (!found) this.want({...objectIdOf(id, id), version});
    return found;
  }

  /** As `get`, for what is not worth a request. */
  peek(id: ObjectId): RawObject | undefined {
    return this.byKey.get(keyOf(id)) ?? this.byKey.get(keyOf({...id, namespace: ''}));
  }

  /** The objects of this kind and name in every namespace. */
  namesakes(link: Pick<Link, 'kind' | 'apiGroup'> & {readonly name: string}, version?: string): RawObject[] {
    const {apiGroup, kind, name} = link;
    if (apiGroup !== undefined) this.want({apiGroup, kind, name, namespace: undefined, version});
    return this.named(link);
  }

  /** A server said that there is no such object. */
  isKnownAbsent(id: ObjectId): boolean {
    return !this.peek(id) && this.answers.get(keyOf(id)) === true;
  }

  /** It may exist although it is not here: the server would not tell, or the dump has nothing of its kind. */
  isUnseen(id: ObjectId): boolean {
    return !this.peek(id) && !this.isKnownAbsent(id) && !this.kinds.has(kindId(id));
  }

  takeWanted(): Wanted[] {
    const wanted = [...this.wanted.values()];
    this.wanted.clear();
    return wanted;
  }

  /** `found` is undefined if the server would not tell. */
  answer(wanted: Wanted, found: readonly RawObject[] | undefined): void {
    this.answers.set(wantKey(wanted), found !== undefined);
    for (const raw of found ?? []) this.add(raw);
  }

  private add(raw: RawObject): void {
    const id = idOfRaw(raw);
    if (this.byKey.has(keyOf(id))) return;
    this.byKey.set(keyOf(id), raw);
    append(this.byName, `${id.kind} ${id.name}`, raw);
  }

  private want(wanted: Wanted): void {
    const key = wantKey(wanted);
    if (!this.answers.has(key) && !this.wanted.has(key)) this.wanted.set(key, wanted);
  }

  private named({apiGroup, kind, name}: Pick<Link, 'kind' | 'apiGroup'> & {readonly name: string}): RawObject[] {
    return (this.byName.get(`${kind} ${name}`) ?? []).filter(
      (raw) => (apiGroup ?? kindOfRaw(raw).apiGroup) === kindOfRaw(raw).apiGroup,
    );
  }
}
