import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {gunzipSync} from 'node:zlib';
import {CORE_SCHEMA, load} from 'js-yaml';
import {ROOT} from './sandbox.js';

const DATA = join(ROOT, 'test/data');

export const CAPTURE_TIME = '2026-12-25T12:00:00Z';

export const capturePath = (name) => join(DATA, 'captures', `${name}.yaml`);
export const capture = (name) => load(readFileSync(capturePath(name), 'utf8'), {schema: CORE_SCHEMA}).items;

export const RECORDING_FILES = readdirSync(join(DATA, 'recordings'));

export function recordings(file, folder = 'recordings') {
  const lines = gunzipSync(readFileSync(join(DATA, folder, file)))
    .toString()
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** Every file of a folder that starts with this, by its name. */
export const recordingsIn = (folder, prefix = '') =>
  Object.fromEntries(
    readdirSync(join(DATA, folder))
      .filter((file) => file.startsWith(prefix))
      .map((file) => [file, recordings(file, folder)]),
  );

export const recordedTarget = ({target}) => `${target.kind}.${target.apiVersion?.split('/')[0] ?? ''}/${target.name}`;

/** The Machines that went in every recorded outcome, and those that went in only some. */
export function recordedFates({objects, outcomes, target}) {
  const isDeleting = (name) =>
    objects.some(
      ({kind, metadata}) =>
        kind === 'Machine' &&
        metadata.name === name &&
        metadata.namespace === target.namespace &&
        metadata.deletionTimestamp,
    );
  const seen = [...new Set(outcomes.flat())].sort().filter((name) => !isDeleting(name));
  const always = seen.filter((name) => outcomes.every((outcome) => outcome.includes(name)));
  return {always, sometimes: seen.filter((name) => !always.includes(name))};
}
