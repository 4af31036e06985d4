/** How large a file may be, and how one that was compressed or archived for passing around is opened within that. */
import {gunzipSync} from 'node:zlib';
import {codeOf, messageOf, UserError} from '../../util/errors.js';
import {type JsonObject, MAX_DEPTH} from '../../util/json.js';

/** 10,000 Machines with their managedFields take about 215 MiB as JSON. V8 holds no string over 512 MiB. */
export const MAX_BYTES = 400 * 1024 * 1024;
/** Values that YAML aliases may add to those written out. kubectl writes no aliases. */
const MAX_ALIASED_VALUES = 1_000_000;

export function tooLarge(name: string): UserError {
  return new UserError(
    `${name} takes the input past the limit of ${MAX_BYTES / 1024 / 1024} MiB.`,
    'Dump less at a time: one namespace (-n), or one Cluster (-l cluster.x-k8s.io/cluster-name=NAME).',
  );
}

export function tooDeep(name: string): UserError {
  return new UserError(
    `${name} nests more than ${MAX_DEPTH} levels deep.`,
    'Pass only Cluster API objects, as kubectl get -o yaml or -o json wrote them.',
  );
}

/** `textLength` bounds the values that are written out, since each takes at least one character. */
export function checkShape(documents: readonly unknown[], name: string, textLength: number): void {
  let budget = textLength + MAX_ALIASED_VALUES;
  const visit = (value: unknown, depth: number): void => {
    if (--budget < 0) {
      const problem = `The YAML aliases in ${name} expand to more than ${MAX_ALIASED_VALUES.toLocaleString('en')} values.`;
      throw new UserError(problem, 'Pass what kubectl get -o yaml or -o json wrote: it uses no aliases.');
    }
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_DEPTH) throw tooDeep(name);
    for (const child of Object.values(value)) visit(child, depth + 1);
  };
  for (const document of documents) visit(document, 1);
}

export interface Source {
  readonly name: string;
  readonly bytes: Buffer;
  /** What a Compactor has taken out of a large file. */
  readonly items?: ReadonlyMap<string, JsonObject> | undefined;
}

/** By the bytes at an offset. */
const ARCHIVES = [
  ['a tar archive', 257, 'ustar'],
  ['a zip archive', 0, 'PK\u0003\u0004'],
  ['compressed with xz', 0, '\u00FD7zXZ'],
  ['compressed with zstd', 0, '(\u00B5/\u00FD'],
  ['compressed with bzip2', 0, 'BZh9'],
] as const;

/** The bytes of a gzip file's content, and of any other file as they are. */
export function unzipped({name, bytes}: Source, allowance: number): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, {maxOutputLength: Math.max(allowance, 1)});
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(name);
    throw new UserError(
      `${name} is a gzip file that is damaged or incomplete: ${messageOf(error)}.`,
      'Copy or compress it again.',
    );
  }
}

export function rejectArchive({name, bytes}: Source): void {
  const [what] =
    ARCHIVES.find(([, offset, sign]) => bytes.toString('latin1', offset, offset + sign.length) === sign) ?? [];
  if (what) throw new UserError(`${name} is ${what}.`, 'Unpack it, and pass the file or, with -R, the folder.');
}
