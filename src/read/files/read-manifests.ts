import {execFile} from 'node:child_process';
import {stat} from 'node:fs/promises';
import {basename, join, resolve} from 'node:path';
import type {Readable} from 'node:stream';
import {promisify} from 'node:util';
import {codeOf, messageOf, UserError} from '../../util/errors.js';
import {parseGoYaml} from '../../util/yaml.js';
import type {Found} from '../objects/snapshot-of.js';
import {unfilledManifest} from '../objects/unpack.js';
import {type Dialect, objectsIn} from './documents.js';
import {MAX_BYTES, type Source} from './limits.js';
import {readSources} from './sources.js';

export interface ManifestRequest {
  readonly paths: readonly string[];
  readonly isRecursive: boolean;
  readonly stdin: Readable;
  readonly onNotice?: (notice: string) => void;
}

const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Unlike in a dump, no file is passed over: the one that cannot be read may be the one that deletes. */
export async function readManifests({
  paths,
  isRecursive,
  stdin,
  onNotice = () => undefined,
}: ManifestRequest): Promise<Found[]> {
  const found: Found[] = [];
  for await (const source of readSources(paths, isRecursive, stdin)) {
    if (KUSTOMIZATIONS.includes(basename(source.name)))
      throw new UserError(
        `${source.name} is a kustomization, so the files beside it are not yet what would be applied.`,
        'Pass its folder with -k, or pass the output of kustomize build.',
      );
    for (const one of manifestsIn(source, onNotice)) found.push(one);
  }
  return found;
}

function manifestsIn(source: Source, onNotice: (notice: string) => void): Found[] {
  return objectsIn(source, onNotice, MANIFEST).map((raw) => ({raw, file: source.name}));
}

export async function isKustomization(path: string): Promise<boolean> {
  const results = await Promise.allSettled(KUSTOMIZATIONS.map((name) => stat(join(path, name))));
  return results.some(({status}) => status === 'fulfilled');
}

const MANIFEST: Dialect = {
  parseYaml: parseGoYaml,
  nextStep: 'Correct the file, or check that the command which made it finished.',
  unfilled: unfilledManifest,
};

/** What `kubectl apply -k` would apply. kubectl builds it, so the result is that of the user's own release. */
export async function kustomized(folder: string, onNotice: (notice: string) => void): Promise<Found[]> {
  if (!(await isKustomization(folder)))
    throw new UserError(
      `${folder} is not a folder with a kustomization.yaml.`,
      'Check the path, or pass plain manifests with -f.',
    );
  const name = `the output of kustomize for ${folder}`;
  const build = promisify(execFile)('kubectl', ['kustomize', resolve(folder)], {
    encoding: 'buffer',
    maxBuffer: MAX_BYTES,
  });
  const {stdout} = await build.catch((error: unknown) => {
    const said =
      codeOf(error) === 'ENOENT'
        ? 'kubectl is not on the PATH'
        : messageOf(error).split('\n').slice(1).join(' ').trim();
    throw new UserError(
      `kubectl kustomize failed for ${folder}: ${said}`,
      'Make that command work, or pass the built manifests with -f.',
    );
  });
  return manifestsIn({name, bytes: stdout}, onNotice);
}
