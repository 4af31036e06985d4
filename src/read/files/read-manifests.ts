/** Reads the manifests of a change from files, folders and kustomizations. */

import {execFile} from 'node:child_process';
import {createHash} from 'node:crypto';
import {readdir, readFile, stat} from 'node:fs/promises';
import {basename, dirname, join, relative, resolve, sep} from 'node:path';
import type {Readable} from 'node:stream';
import {promisify} from 'node:util';
import pMap from 'p-map';
import {groupTypes} from '../../controllers/registry.js';
import {isOfClusterApi, splitApiVersion} from '../../model/kinds.js';
import {commandLine} from '../../model/suggestions.js';
import {compareText} from '../../util/collections.js';
import {codeOf, messageOf, UserError} from '../../util/errors.js';
import {listed} from '../../util/words.js';
import {decodeText, parseGoYaml} from '../../util/yaml.js';
import type {Found, Manifests, Unread} from '../objects/snapshot-of.js';
import {unfilledManifest} from '../objects/unpack.js';
import {type Dialect, objectsIn} from './documents.js';
import {MAX_BYTES} from './limits.js';
import {DUMP_EXTENSIONS, readingFile, readSources} from './sources.js';

export interface ManifestRequest {
  readonly paths: readonly string[];
  readonly kustomizations: readonly string[];
  readonly isRecursive: boolean;
  readonly stdin: Readable;
  readonly onNotice: (notice: string) => void;
}

const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
/** The sources of tools that make manifests, and files that are encrypted whole. */
const NOT_MANIFESTS = /\.(jsonnet|libsonnet|cue|j2|jinja2?|tmpl|gotmpl|tpl|envsubst|age|gpg|enc)$/i;
const ENCRYPTED = /^(\0GITCRYPT|\$ANSIBLE_VAULT|age-encryption\.org|-----BEGIN (AGE|PGP) )/;
const YTT = /^\s*#@ ?(load\(|if |for |def |overlay\/|data\/)|^[ \w-]+: #@ /m;
/** They hold the values of a chart that something else renders. */
const SETTINGS = /(^|[.-])values([.-].*)?\.ya?ml$|^(fleet|helmfile)\.ya?ml$/;

/** Unlike in a dump, no file is passed over because it is broken: it may be the one that deletes. */
export async function readManifests({
  paths,
  kustomizations,
  isRecursive,
  stdin,
  onNotice,
}: ManifestRequest): Promise<Manifests> {
  const found: Found[] = [];
  const unread: Unread[] = [];
  const files = [];
  for (const path of paths) {
    const folder = path !== '-' && (await isFolder(path)) ? await listFolder(path, isRecursive) : undefined;
    unread.push(...(folder?.unread ?? []));
    files.push(...(folder?.files ?? [path]));
  }
  checkRendered(files);
  for await (const source of readSources(files, false, stdin)) {
    const {name} = source;
    const content = decodeText(source.bytes);
    if (YTT.test(content)) throw unrendered(`${name} is a ytt template or overlay`, ['ytt', '-f', dirname(name)]);
    if (ENCRYPTED.test(content)) {
      unread.push({cause: `${name} is encrypted, and so could hold anything. Decrypt it first.`, content});
      continue;
    }
    const objects = objectsIn(source, onNotice, MANIFEST);
    if (objects.length === 0 && SETTINGS.test(basename(name)))
      unread.push({
        cause: `${name} changes, and holds the values of a chart. Render the chart, and pass the result too.`,
        content,
        isSettings: true,
      });
    for (const raw of objects) found.push({raw, file: name, path: files.includes(name) ? resolve(name) : undefined});
  }
  for (const folder of kustomizations) for (const one of await kustomized(folder, onNotice)) found.push(one);
  return {found, unread};
}

export async function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (one) => one.isDirectory(),
    () => false,
  );
}

export async function isKustomization(path: string): Promise<boolean> {
  const results = await Promise.allSettled(KUSTOMIZATIONS.map((name) => stat(join(path, name))));
  return results.some(({status}) => status === 'fulfilled');
}

/** A folder that is left with no manifests is a change like any other. */
export async function listFolder(path: string, isRecursive: boolean): Promise<{files: string[]; unread: Unread[]}> {
  const entries = await readingFile(path, () => readdir(path, {recursive: true, withFileTypes: true}));
  const all = entries
    .filter((entry) => !entry.isDirectory())
    .map(({parentPath, name}) => relative(path, join(parentPath, name)).split(sep))
    // Dot files are the settings of tools, editors' locks and macOS's metadata.
    .filter((segments) => !segments.some((segment) => segment.startsWith('.')))
    .map((segments) => ({
      file: join(path, ...segments),
      subfolder: segments.length > 1 && !isRecursive ? join(path, segments[0] ?? '') : undefined,
    }))
    .filter(
      ({file}) => DUMP_EXTENSIONS.test(file) || NOT_MANIFESTS.test(file) || KUSTOMIZATIONS.includes(basename(file)),
    )
    .sort((a, b) => compareText(a.file, b.file));
  const own = all.filter(({subfolder}) => !subfolder).map(({file}) => file);
  const subfolders = [...new Set(all.flatMap(({subfolder}) => subfolder ?? []))];
  const templates = await pMap(
    own.filter((file) => NOT_MANIFESTS.test(file)),
    async (file) => ({
      cause: `${file} is a template or is encrypted, and so was not read. Render or decrypt it, and pass the result too.`,
      content: await readingFile(file, async () =>
        createHash('sha256')
          .update(await readFile(file))
          .digest('hex'),
      ),
    }),
    {concurrency: 1},
  );
  const skipped = {cause: `The manifests in ${listed(subfolders)} were not read. Add -R to read subfolders.`};
  return {
    files: own.filter((file) => !NOT_MANIFESTS.test(file)),
    unread: [...templates, ...(subfolders.length > 0 ? [skipped] : [])],
  };
}

function checkRendered(files: readonly string[]): void {
  const chart = files.find((file) => basename(file) === 'Chart.yaml');
  if (chart) throw unrendered(`${dirname(chart)} is a Helm chart`, ['helm', 'template', 'RELEASE', dirname(chart)]);
  const kustomization = files.find((file) => KUSTOMIZATIONS.includes(basename(file)));
  if (kustomization)
    throw new UserError(
      `${kustomization} is a kustomization, so the files beside it are not yet what would be applied.`,
      'Pass its folder with -k, or pass the output of kustomize build.',
    );
}

function unrendered(what: string, command: readonly string[]): UserError {
  return new UserError(
    `${what}, which has to be rendered first.`,
    `Pass the output of this with -f -: ${commandLine(command)}`,
  );
}

const MANIFEST: Dialect = {
  parseYaml: parseGoYaml,
  nextStep: 'Correct the file, or check that the command which made it finished.',
  ifBroken: 'is not valid YAML or JSON',
  unfilled: unfilledManifest,
  // A tool's own configuration has at most a part of an object's frame.
  isPassedOver: (document, file) => {
    const {apiVersion, kind, metadata, spec, items} = document;
    if ((typeof apiVersion === 'string' && typeof kind === 'string') || (items !== undefined && apiVersion === 'v1'))
      return false;
    const isObject =
      (metadata !== undefined && (apiVersion ?? kind ?? spec) !== undefined) ||
      (typeof apiVersion === 'string' && isOfClusterApi(splitApiVersion(apiVersion))) ||
      groupTypes().some((type) => type.kind === kind);
    if (isObject) throw new UserError(`An object in ${file} has no kind or no apiVersion.`, MANIFEST.nextStep);
    return true;
  },
};

/** kustomize quotes the files that it cannot read, so only these words of its own are repeated. */
const KUSTOMIZE_CAUSES =
  /no such file or directory|already registered id|no (resource )?matches for \w+|failed to find unique target for patch|is not in or below|cycle detected|MalformedYAMLError|yaml: line \d+|unknown field|must specify --enable-helm|missing (metadata\.name|kind)/g;

/** What `kubectl apply -k` would apply. kubectl builds it, so the result is that of the user's own release. */
async function kustomized(folder: string, onNotice: (notice: string) => void): Promise<Found[]> {
  if (!(await isKustomization(folder)))
    throw new UserError(
      `${folder} is not a folder with a kustomization.yaml.`,
      'Check the path, or pass plain manifests with -f. If the folder was deleted, use --since, or -f /dev/null with --previous.',
    );
  const [name, path] = [`the output of kustomize for ${folder}`, resolve(folder)];
  const build = promisify(execFile)('kubectl', ['kustomize', path], {encoding: 'buffer', maxBuffer: MAX_BYTES});
  const {stdout} = await build.catch((error: unknown) => {
    const causes =
      codeOf(error) === 'ENOENT'
        ? ['kubectl is not on the PATH']
        : [...new Set(messageOf(error).match(KUSTOMIZE_CAUSES))];
    throw new UserError(
      `kubectl kustomize failed for ${folder}${causes.length > 0 ? `: ${listed(causes.map((cause) => cause.replace(/ for (?!patch).*/, '')))}` : ''}.`,
      `Its error may quote a secret, so read that by running: ${commandLine(['kubectl', 'kustomize', folder])}`,
    );
  });
  return objectsIn({name, bytes: stdout}, onNotice, MANIFEST).map((raw) => ({raw, file: name, path}));
}
