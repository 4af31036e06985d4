import {stat} from 'node:fs/promises';
import {basename, join} from 'node:path';
import type {Readable} from 'node:stream';
import {unfilledManifest} from '../change/submissions.js';
import type {Found} from '../snapshot/from-objects.js';
import {UserError} from '../util/errors.js';
import {parseGoYaml} from '../util/yaml.js';
import {objectsIn, type Dialect} from './documents.js';
import type {Source} from './packed.js';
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

export function manifestsIn(source: Source, onNotice: (notice: string) => void): Found[] {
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
