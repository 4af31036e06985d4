import {execFile} from 'node:child_process';
import {resolve} from 'node:path';
import {promisify} from 'node:util';
import type {Found} from '../snapshot/from-objects.js';
import {codeOf, messageOf, UserError} from '../util/errors.js';
import {MAX_BYTES} from './limits.js';
import {isKustomization, manifestsIn} from './read-manifests.js';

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
