import type {Readable} from 'node:stream';
import {isDeepStrictEqual} from 'node:util';
import {groupKindOfRaw, readInfrastructureMachine, readObject, type RawObject} from '../decode/decoder.js';
import {readInstallation, readServedApi} from '../decode/evidence.js';
import {dumpCommand} from '../model/dump-command.js';
import {groupKindOf, KINDS, resourceName} from '../model/kinds.js';
import type {AnyObject, Reference} from '../model/objects.js';
import type {Gap, Snapshot} from '../model/snapshot.js';
import {append} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {valueAt} from '../util/json.js';
import {MalformedObject} from '../util/schema.js';
import {objectsIn} from './documents.js';
import {readSources} from './sources.js';

export interface DumpRequest {
  readonly paths: readonly string[];
  readonly isRecursive?: boolean;
  /** Undefined for all namespaces in the files. */
  readonly namespace?: string | undefined;
  readonly now: number;
  readonly stdin: Readable;
  readonly onProgress?: (name: string, bytes: number) => void;
}

export interface Found {
  readonly raw: RawObject;
  readonly file: string;
}

export async function readDump(request: DumpRequest): Promise<Snapshot> {
  const {paths, isRecursive = false, stdin, onProgress} = request;
  const found: Found[] = [];
  for await (const source of readSources(paths, isRecursive, stdin)) {
    onProgress?.(source.name, source.bytes.length);
    for (const raw of objectsIn(source)) found.push({raw, file: source.name});
  }
  return snapshotOf(found, request);
}

export function snapshotOf(found: readonly Found[], request: Omit<DumpRequest, 'stdin'>): Snapshot {
  const {paths, isRecursive, namespace, now} = request;
  const description = paths.map((path) => (path === '-' ? 'standard input' : path)).join(', ');
  const byKind = new Map<string, Found[]>();
  for (const one of found) append(byKind, groupKindOfRaw(one.raw), one);

  const everywhere = readAll(found, readObject, ({kind}) => kind);
  if (everywhere.length === 0) {
    throw new UserError(
      `There are no Cluster API objects in ${description}.`,
      `Make a dump with: ${dumpCommand(namespace)}`,
    );
  }
  const objects = everywhere.filter((object) => (namespace ?? object.namespace) === object.namespace);
  const providerKinds = infrastructureKinds(objects);
  const infrastructure = [...providerKinds.keys()].flatMap((groupKind) => byKind.get(groupKind) ?? []);

  // A dump cannot show that a kind has no objects, so a kind without any counts as not read.
  const gaps = new Map<string, Gap>();
  const kindsRead = new Set(everywhere.map(({kind}) => kind));
  const addGap = (kind: Omit<Reference, 'name'>, resource: string): void => {
    const remedy = `Save them too, and pass that file with another -f: ${dumpCommand(namespace ?? objects[0]?.namespace, [resource])}`;
    gaps.set(groupKindOf(kind), {cause: `the dump has no ${kind.kind}s`, remedy});
  };
  for (const info of Object.values(KINDS)) if (!kindsRead.has(info.kind)) addGap(info, resourceName(info));
  for (const [groupKind, ref] of providerKinds) if (!byKind.has(groupKind)) addGap(ref, groupKind.toLowerCase());

  const fileFlags = [...paths.flatMap((path) => ['-f', path]), ...(isRecursive ? ['-R'] : [])];
  return {
    now,
    origin: {kind: 'files', description, namespace, connectionFlags: [], fileFlags},
    objects,
    infrastructureMachines: readAll(infrastructure, readInfrastructureMachine, ({groupKind}) => groupKind),
    installations: found.flatMap(({raw}) => readInstallation(raw) ?? []),
    servedApis: found.flatMap(({raw}) => readServedApi(raw) ?? []),
    gaps,
  };
}

function infrastructureKinds(objects: readonly AnyObject[]): Map<string, Reference> {
  const refs = objects.flatMap((object) => (object.kind === 'Machine' && object.infrastructureRef) || []);
  return new Map(refs.map((ref) => [groupKindOf(ref), ref]));
}

/** Identical copies, as from overlapping dumps, count once. */
function readAll<Item extends {namespace: string; name: string}>(
  found: readonly Found[],
  read: (raw: RawObject) => Item | undefined,
  kindOf: (item: Item) => string,
): Item[] {
  const seen = new Map<string, {item: Item; file: string}>();
  for (const one of found) {
    const item = readOrExplain(one, read);
    if (!item) continue;
    const key = `${kindOf(item)} ${item.namespace}/${item.name}`;
    const earlier = seen.get(key);
    if (earlier && !isDeepStrictEqual(earlier.item, item)) {
      const where = earlier.file === one.file ? one.file : `${earlier.file} and ${one.file}`;
      throw new UserError(
        `There are two differing copies of ${key} in ${where}.`,
        `Use one dump, made at one time: ${dumpCommand(item.namespace)}`,
      );
    }
    seen.set(key, {item, file: one.file});
  }
  return [...seen.values()].map(({item}) => item);
}

function readOrExplain<Item>({raw, file}: Found, read: (raw: RawObject) => Item): Item {
  try {
    return read(raw);
  } catch (error) {
    if (!(error instanceof MalformedObject)) throw error;
    const name = valueAt(raw, 'metadata', 'name');
    const subject = typeof name === 'string' ? `${raw.kind} ${name}` : `a ${raw.kind}`;
    throw new UserError(
      `Cannot read ${subject} in ${file}: ${error.message}.`,
      'If the file was edited or cut off, save it again with kubectl get -o yaml.',
    );
  }
}
