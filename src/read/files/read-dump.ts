import type {Readable} from 'node:stream';
import type {Origin, Terms} from '../../model/reading.js';
import {recordIn} from '../../model/records.js';
import {Snapshot} from '../../model/snapshot.js';
import type {Target} from '../../model/targets.js';
import {UserError} from '../../util/errors.js';
import {decodeText} from '../../util/yaml.js';
import {type Found, snapshotOf} from '../objects/snapshot-of.js';
import {objectsIn} from './documents.js';
import {readSources} from './sources.js';

export interface DumpRequest extends Omit<Terms, 'origin'> {
  readonly paths: readonly string[];
  readonly isRecursive?: boolean;
  /** Undefined for all namespaces in the files. */
  readonly namespace?: string | undefined;
  readonly target?: Target | undefined;

  readonly connection?: Origin['connection'];
  readonly stdin: Readable;
  readonly onProgress?: (name: string, bytes: number) => void;
  readonly onNotice?: (notice: string) => void;
}

const OF_CLUSTER_API = /cluster\.x-k8s\.io|machine\.openshift\.io/;

/** The objects as they were written, with nothing decoded. */
export async function fetchObjects({
  paths,
  isRecursive = false,
  stdin,
  onProgress,
  onNotice = () => undefined,
}: Omit<DumpRequest, 'now'>): Promise<Found[]> {
  const found: Found[] = [];
  for await (const source of readSources(paths, isRecursive, stdin)) {
    onProgress?.(source.name, source.bytes.length);
    try {
      for (const raw of objectsIn(source, onNotice)) found.push({raw, file: source.name});
    } catch (error) {
      // A folder such as a support bundle holds all sorts of files. One that speaks of Cluster API is never passed over.
      const isBystander =
        !paths.includes(source.name) &&
        !paths.includes('-') &&
        !OF_CLUSTER_API.test(decodeText(source.bytes)) &&
        ![...(source.items?.values() ?? [])].some((item) => OF_CLUSTER_API.test(JSON.stringify(item)));
      if (!(error instanceof UserError) || !isBystander) throw error;
      onNotice(`Skipped ${source.name}, which cannot be read and does not mention Cluster API.`);
    }
  }
  return found;
}

export async function readDump(request: DumpRequest): Promise<Snapshot> {
  const {paths, namespace, now, releaseFlag, capiCluster, connection = []} = request;
  const origin = {isLive: false, description: describePaths(paths), namespace, connection};
  const found = await fetchObjects(request);
  const snapshot = snapshotOf(found, {now, origin, releaseFlag, capiCluster}, request.target);
  const records = found.flatMap(({raw}) => (raw.kind === 'Event' && recordIn(raw)) || []);
  return records.length > 0 ? new Snapshot({...snapshot, records}) : snapshot;
}

export function describePaths(paths: readonly string[]): string {
  return paths.map((path) => (path === '-' ? 'standard input' : path)).join(', ');
}
