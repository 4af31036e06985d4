/** Reads the same paths twice: as they are, and as they were at a revision in Git. */

import {execFile} from 'node:child_process';
import {existsSync} from 'node:fs';
import {mkdtemp, realpath, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {dirname, join, relative, resolve, sep} from 'node:path';
import {promisify} from 'node:util';
import pMap from 'p-map';
import {codeOf, UsageError, UserError} from '../../util/errors.js';
import type {Manifests} from '../objects/snapshot-of.js';
import {isFolder, listFolder, type ManifestRequest, readManifests} from './read-manifests.js';

export async function readSince(
  revision: string,
  request: ManifestRequest,
): Promise<Record<'manifests' | 'previous', Manifests>> {
  const all = [...request.paths, ...request.kustomizations];
  const places = await pMap(all, placeInRepository, {concurrency: 1});
  const [root = '', another] = new Set(places.map((place) => place.root));
  if (another !== undefined)
    throw new UsageError('With --since, all manifests have to be in one Git repository.', 'Run diff once for each.');

  // A kustomization can reach anywhere in the repository, so all of it is taken. The user's own index is left alone.
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'capi-scaledown-')));
  const tree = join(scratch, 'tree') + sep;
  const asRevision = (text: string): string => text.replaceAll(tree, `${revision}:`);
  try {
    const id = await git(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{tree}`]).catch(
      () => {
        throw new UserError(
          `The Git repository has no revision ${revision}.`,
          'Check its name. In a shallow clone, fetch it first.',
        );
      },
    );
    const env = {...process.env, GIT_INDEX_FILE: join(scratch, 'index')};
    await git(root, ['read-tree', id], env);
    await git(root, ['checkout-index', '--all', `--prefix=${tree}`], env);

    const formerPath = (path: string): string => join(tree, places[all.indexOf(path)]?.inside ?? '');
    const [isThere, wasThere] = await Promise.all([presentAmong(all), presentAmong(all.map(formerPath))]);
    const missing = all.find((path) => !isThere.has(path) && !wasThere.has(formerPath(path)));
    if (missing !== undefined)
      throw new UserError(`${missing} has no manifests, neither now nor at ${revision}.`, 'Check the path.');
    const read = (pathOf: (path: string) => string, present: ReadonlySet<string>): Promise<Manifests> => {
      const those = (paths: readonly string[]): string[] => paths.map(pathOf).filter((path) => present.has(path));
      return readManifests({...request, paths: those(request.paths), kustomizations: those(request.kustomizations)});
    };
    const manifests = await read((path) => path, isThere);
    const {found, unread} = await read(formerPath, wasThere);
    return {
      manifests,
      previous: {
        found: found.map((one) => ({
          ...one,
          file: asRevision(one.file),
          path: one.path?.replace(tree, () => root + sep),
        })),
        unread: unread.map((one) => ({...one, cause: asRevision(one.cause)})),
      },
    };
  } catch (error) {
    throw error instanceof UserError
      ? new UserError(asRevision(error.message), asRevision(error.nextStep), error.exitCode)
      : error;
  } finally {
    await rm(scratch, {recursive: true, force: true});
  }
}

/** A folder counts only while it has manifests, since deleting those can leave a README or ignored files. */
async function presentAmong(paths: readonly string[]): Promise<Set<string>> {
  const isPresent = async (path: string): Promise<boolean> => {
    if (!(await isFolder(path))) return existsSync(path);
    const {files, unread} = await listFolder(path, true);
    return files.length + unread.length > 0;
  };
  const answers = await pMap(paths, isPresent, {concurrency: 1});
  return new Set(paths.filter((_, index) => answers[index]));
}

/** The path may be gone, so Git is asked about the nearest folder that is left. */
async function placeInRepository(path: string): Promise<{root: string; inside: string}> {
  let folder = resolve(path);
  while (!(await isFolder(folder))) folder = dirname(folder);
  const root = await git(folder, ['rev-parse', '--show-toplevel']).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT'
      ? new UserError(
          '--since needs git, which is not on the PATH.',
          'Install it, or pass the old manifests with --previous.',
        )
      : new UserError(
          `${path} is not in a Git repository that git will open.`,
          'Check it with git status, or pass the old manifests with --previous.',
        );
  });
  return {
    root: resolve(root),
    inside: join(await git(folder, ['rev-parse', '--show-prefix']), relative(folder, resolve(path))),
  };
}

async function git(folder: string, words: readonly string[], env = process.env): Promise<string> {
  const {stdout} = await promisify(execFile)('git', ['-C', folder, ...words], {env}).catch((error: unknown) => {
    if (words[0] === 'rev-parse') throw error;
    throw new UserError(
      `git ${words[0] ?? ''} could not read the old manifests.`,
      'Check that the revision was fetched whole, or pass them with --previous.',
    );
  });
  return stdout.replace(/\r?\n$/, '');
}
