import {createReadStream} from 'node:fs';
import {readdir, stat} from 'node:fs/promises';
import {join} from 'node:path';
import type {Readable} from 'node:stream';
import {describeFileError, UserError} from '../../util/errors.js';
import {compareText} from '../../util/collections.js';
import {Compactor} from './compactor.js';
import {MAX_BYTES, rejectArchive, type Source, tooLarge, unzipped} from './limits.js';

export const DUMP_EXTENSIONS = /\.(ya?ml|json|jsonl|ndjson)(\.gz)?$/i;

/** Files, folders and `-`, as for `kubectl apply -f`. One at a time, so that only one is in memory. */
export async function* readSources(
  paths: readonly string[],
  isRecursive: boolean,
  stdin: Readable,
): AsyncGenerator<Source> {
  let allowance = MAX_BYTES;
  for (const path of new Set(paths)) {
    for (const file of path === '-' ? [path] : await readingFile(path, () => filesAt(path, isRecursive))) {
      const name = file === '-' ? 'standard input' : file;
      const saved = await readingFile(name, async () => {
        if (file !== '-' && (await stat(file)).size > allowance) throw tooLarge(name);
        return collect(file === '-' ? stdin : createReadStream(file), allowance, name);
      });
      const bytes = unzipped({name, bytes: saved.bytes}, allowance);
      rejectArchive({name, bytes});
      allowance -= Math.max(bytes.length, saved.size);
      yield {name, bytes, items: saved.items};
    }
  }
}

async function filesAt(path: string, isRecursive: boolean): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const files = (await readdir(path, {recursive: isRecursive, withFileTypes: true}))
    // Dot files are editors' locks and macOS's metadata.
    .filter((entry) => !entry.isDirectory() && DUMP_EXTENSIONS.test(entry.name) && !entry.name.startsWith('.'))
    .map(({parentPath, name}) => join(parentPath, name));
  if (files.length > 0) return files.sort(compareText);
  throw new UserError(
    `The folder ${path} has no .yaml, .yml or .json file.`,
    'Name the dump itself, or add -R to look in subfolders.',
  );
}

/** Below this, a file is parsed whole, so that an error gives its line. */
const COMPACT_FROM_BYTES = 16 * 1024 * 1024;

/** `size` is what was read, which can be more than `bytes`. A pipe has no size to check beforehand. */
async function collect(
  stream: Readable,
  allowance: number,
  name: string,
): Promise<Omit<Source, 'name'> & {size: number}> {
  const chunks: Buffer[] = [];
  let size = 0;
  let compactor: Compactor | undefined;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > allowance) throw tooLarge(name);
    chunks.push(chunk);
    if (size > COMPACT_FROM_BYTES && /^\s*\{\s*"/.test(chunks[0]?.toString('latin1', 0, 100) ?? ''))
      compactor ??= new Compactor();
    if (compactor) for (const waiting of chunks.splice(0)) compactor.add(waiting);
  }
  return {bytes: compactor?.bytes ?? Buffer.concat(chunks), items: compactor?.items, size};
}

export async function readingFile<Result>(name: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot read ${name}: ${describeFileError(error)}.`, 'Check the path.');
  }
}
