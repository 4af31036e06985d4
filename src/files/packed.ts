/** Files that were compressed or archived for passing around. */
import {gunzipSync} from 'node:zlib';
import {codeOf, messageOf, UserError} from '../util/errors.js';
import {tooLarge} from './limits.js';

export interface Source {
  readonly name: string;
  readonly bytes: Buffer;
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
