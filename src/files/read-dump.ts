import type {Readable} from 'node:stream';
import type {Snapshot} from '../model/snapshot.js';
import type {UserFlags} from '../model/user-flags.js';
import {snapshotOf, type Found} from '../snapshot/from-objects.js';
import {objectsIn} from './documents.js';
import {readSources} from './sources.js';

export interface DumpRequest {
  readonly paths: readonly string[];
  readonly isRecursive?: boolean;
  /** Undefined for all namespaces in the files. */
  readonly namespace?: string | undefined;
  readonly now: number;
  readonly flags?: UserFlags;
  readonly stdin: Readable;
  readonly onProgress?: (name: string, bytes: number) => void;
}

/** The objects as they were written, with nothing decoded. */
export async function fetchObjects({paths, isRecursive = false, stdin, onProgress}: DumpRequest): Promise<Found[]> {
  const found: Found[] = [];
  for await (const source of readSources(paths, isRecursive, stdin)) {
    onProgress?.(source.name, source.bytes.length);
    for (const raw of objectsIn(source)) found.push({raw, file: source.name});
  }
  return found;
}

export async function readDump(request: DumpRequest): Promise<Snapshot> {
  const {paths, namespace, now, flags = {}} = request;
  const description = paths.map((path) => (path === '-' ? 'standard input' : path)).join(', ');
  return snapshotOf(await fetchObjects(request), {isLive: false, description, namespace, flags}, now);
}
