/** The manifests of a change, old and new side by side. */

import {controllerNamedBy, machineTypes} from '../controllers/registry.js';
import type {Way} from '../model/applying.js';
import {withVersionPrefix} from '../model/decode/conversion.js';
import {kindOfRaw, type RawObject} from '../model/decode/decoder.js';
import {ANNOTATION} from '../model/keys.js';
import {type ApiKind, CRD, isOfClusterApi, isSameKind, NAMESPACE, splitApiVersion} from '../model/kinds.js';
import {type Edit, keyOf, type ObjectId} from '../model/manifest-change.js';
import {CLUSTER} from '../model/objects.js';
import {OWNER_EDITS} from '../owners/judges.js';
import type {Found, Manifests, Unread} from '../read/objects/snapshot-of.js';
import {isUnfilledTemplate, unfilledManifest} from '../read/objects/unpack.js';
import {UserError} from '../util/errors.js';
import {isEqual, isJsonObject, textAt, valueAt, without} from '../util/json.js';
import {listed} from '../util/words.js';
import {isEncrypted} from './unread-values.js';

export interface ChangeInput {
  readonly manifests: Manifests;
  /** Undefined if the old manifests were not given. */
  readonly previous: Manifests | undefined;
  /** The manifests may be all that their applier has, so what it holds and they lack may have been removed. */
  readonly mayBeWhole: boolean;
  /** Set if the user said how they are applied. */
  readonly way: Way | undefined;
  /** For manifests that name none. */
  readonly namespace?: string | undefined;
}

/** One object that the new manifests have, or that only the previous ones had. */
export interface Submission extends ObjectId, Pick<Found, 'file' | 'path'> {
  readonly version: string;
  readonly manifest: RawObject | undefined;
  readonly previous: RawObject | undefined;
  /** Its manifest names no namespace, and neither did the user. */
  readonly isPlacedByDefault: boolean;
}

/** Gives the namespace for a manifest that names none. */
export type Placer = (object: ApiKind & {readonly name: string}) => string;

export function isPlatformKind(kind: ApiKind): boolean {
  return OWNER_EDITS.some((edits) => edits.isOwnKind?.(kind));
}

export function isMachineKind(kind: ApiKind): boolean {
  return machineTypes().some((type) => isSameKind(kind, type));
}

/** Whether objects of this kind are there to make Machines. */
export function concernsMachines(kind: ApiKind): boolean {
  return (
    isOfClusterApi(kind) || machineTypes().some(({apiGroup}) => apiGroup === kind.apiGroup) || isPlatformKind(kind)
  );
}

/** Whether one of these alone can stand for Machines. */
export function standsForMachines(kind: ApiKind): boolean {
  return controllerNamedBy(kind) !== undefined || isSameKind(kind, CLUSTER) || isPlatformKind(kind);
}

/** Deleting one deletes all that is in it. */
export function isContainer(kind: ApiKind): boolean {
  return isSameKind(kind, NAMESPACE) || isSameKind(kind, CRD);
}

export function isUnchanged({manifest, previous}: Pick<Edit, 'manifest' | 'previous'>): boolean {
  return previous !== undefined && manifest !== undefined && isEqual(manifest, previous);
}

export function submissionsOf({manifests, previous, namespace}: ChangeInput, place: Placer): Submission[] {
  const [now, earlier] = [byKey(manifests.found, namespace, place), byKey(previous?.found ?? [], namespace, place)];
  return [
    ...[...now].map(([key, one]) => ({...one, previous: earlier.get(key)?.manifest})),
    ...[...earlier].flatMap(([key, one]) =>
      now.has(key) ? [] : [{...one, manifest: undefined, previous: one.manifest}],
    ),
  ];
}

/** A sentence for each file or object that could not be read, unless it is known to be as it was. */
export function unreadIn({manifests, previous}: ChangeInput): string[] {
  const encrypted = ({raw, file}: Found): Unread => ({
    cause: `${file} has an object that is encrypted as a whole, and so could be anything. Decrypt it with sops, and pass the result too.`,
    content: JSON.stringify(raw),
  });
  const [now = [], earlier = []] = [manifests, previous].map(
    (side) => side && [...side.unread, ...side.found.filter(isNameless).map(encrypted)],
  );
  const onlyIn = (these: readonly Unread[], those: readonly Unread[]): Unread[] => {
    const contents = new Set(those.map(({content}) => content));
    return these.filter(
      ({content, isSettings}) =>
        content === undefined || (!contents.has(content) && (previous !== undefined || !isSettings)),
    );
  };
  const [added, removed] = [onlyIn(now, earlier), onlyIn(earlier, now)];
  // An edit shows on both sides, and counts once.
  return [...new Set([...added, ...removed.slice(added.length)].map(({cause}) => cause))];
}

function isNameless({raw}: Found): boolean {
  return [raw.apiVersion, raw.kind, valueAt(raw, 'metadata', 'name'), valueAt(raw, 'metadata', 'namespace')].some(
    isEncrypted,
  );
}

function byKey(found: readonly Found[], stated: string | undefined, place: Placer): Map<string, Submission> {
  const submissions = new Map<string, Submission>();
  for (const {raw, file, path} of found.filter((one) => !isNameless(one))) {
    const kind = kindOfRaw(raw);
    // A tool's own configuration has a kind too, but no metadata.
    if (standsForMachines(kind) || (concernsMachines(kind) && 'metadata' in raw)) checkIdentity(raw, file);
    const name = textAt(raw, 'metadata', 'name');
    // A generated name makes a new object.
    if (name === undefined) continue;
    const written = isContainer(kind) ? '' : textAt(raw, 'metadata', 'namespace');
    const id = {...kind, namespace: written ?? place({...kind, name}), name};
    const manifest = asApplied(raw, id.namespace);
    const twin = submissions.get(keyOf(id))?.manifest;
    const isTwinned = twin !== undefined && !isEqual(twin, manifest);
    if (isTwinned && concernsMachines(kind))
      throw new UserError(
        `The manifests have two differing copies of ${raw.kind} ${id.namespace}/${name}, in ${listed([...new Set([submissions.get(keyOf(id))?.file ?? file, file])])}.`,
        'Pass what would be applied, such as the output of kustomize build or helm template.',
      );
    submissions.set(keyOf(id), {
      ...id,
      version: splitApiVersion(raw.apiVersion).version,
      file,
      path,
      // Copies of another kind may be meant for different clusters. A change of either then shows as a change.
      manifest: isTwinned ? {...manifest, otherCopy: twin} : manifest,
      previous: undefined,
      isPlacedByDefault: written === undefined && stated === undefined,
    });
  }
  return submissions;
}

function checkIdentity(raw: RawObject, file: string): void {
  const [name, namespace = ''] = ['name', 'namespace'].map((key) => valueAt(raw, 'metadata', key) ?? undefined);
  if (isUnfilledTemplate(JSON.stringify([name, namespace]))) throw unfilledManifest(file);
  if (typeof (name ?? valueAt(raw, 'metadata', 'generateName')) !== 'string' || typeof namespace !== 'string')
    throw new UserError(
      `A ${raw.kind} in ${file} has no valid metadata.name or metadata.namespace.`,
      'Correct the manifest.',
    );
}

/** A manifest may be an edited dump. What only the server or sops writes is no part of a change. */
export function asApplied(raw: RawObject, namespace: string): RawObject {
  const metadata = without(
    raw.metadata,
    'uid',
    'resourceVersion',
    'generation',
    'creationTimestamp',
    'managedFields',
    'selfLink',
  );
  const annotations = isJsonObject(metadata.annotations)
    ? {annotations: without(metadata.annotations, ANNOTATION.lastApplied)}
    : {};
  return withVersionPrefix({
    ...without(raw, 'status', 'sops'),
    apiVersion: raw.apiVersion,
    kind: raw.kind,
    metadata: {...metadata, ...annotations, namespace},
  });
}

/** Where the groups are that these objects can reach. */
export function namespacesOfGroups(submissions: readonly Submission[]): string[] {
  const namespaces = submissions.flatMap((one) => {
    const stated = OWNER_EDITS.map((edits) => edits.groupNamespaces?.(one, one.manifest ?? one.previous ?? {})).find(
      Boolean,
    );
    return stated ?? (concernsMachines(one) ? [one.namespace] : []);
  });
  return [...new Set(namespaces)];
}

/** Objects of such a kind can have users in any namespace. */
export function isSharedKind(kind: ApiKind): boolean {
  return OWNER_EDITS.some((edits) => edits.isShared?.(kind));
}
