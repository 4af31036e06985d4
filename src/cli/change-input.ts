/** The manifests that the flags of `diff` name. It is loaded on demand, as no other command runs Git or kustomize. */
import {statedWay} from '../diff/merge.js';
import type {ChangeInput} from '../diff/submissions.js';
import {isFolder, isKustomization, type ManifestRequest, readManifests} from '../read/files/read-manifests.js';
import {readSince} from '../read/files/read-since.js';
import type {Manifests} from '../read/objects/snapshot-of.js';

interface ChangeFlags {
  readonly filename?: readonly string[] | undefined;
  readonly kustomize?: readonly string[] | undefined;
  readonly recursive: boolean;
  readonly since?: string | undefined;
  readonly previous?: readonly string[] | undefined;
  readonly prune?: string | undefined;
  readonly namespace?: string | undefined;
  readonly 'server-side': boolean;
  readonly 'field-manager'?: string | undefined;
}

export async function changeIn(
  flags: ChangeFlags,
  hooks: Pick<ManifestRequest, 'stdin' | 'onNotice'>,
): Promise<ChangeInput> {
  const {filename: paths = [], kustomize: kustomizations = [], recursive: isRecursive, since, previous, prune} = flags;
  const request = {paths, kustomizations, isRecursive, ...hooks};
  const readPrevious = async (old: readonly string[]): Promise<Manifests> => {
    const areBuilt = await Promise.all(old.map(isKustomization));
    return readManifests({
      ...request,
      paths: old.filter((_, index) => !areBuilt[index]),
      kustomizations: old.filter((_, index) => areBuilt[index]),
    });
  };
  const sides =
    since === undefined
      ? {manifests: await readManifests(request), previous: previous && (await readPrevious(previous))}
      : await readSince(since, request);
  const hasMany =
    kustomizations.length > 0 || paths.includes('-') || (await Promise.all(paths.map(isFolder))).includes(true);
  return {
    ...sides,
    mayBeWhole: prune === undefined ? hasMany : prune === 'true',
    way: statedWay(flags['server-side'], flags['field-manager']),
    namespace: flags.namespace || undefined,
  };
}
