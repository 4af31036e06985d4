/** The manifests of a change, old and new side by side. */

import {machineTypes} from '../controllers/registry.js';
import {withVersionPrefix} from '../model/decode/conversion.js';
import {kindOfRaw, type RawObject} from '../model/decode/decoder.js';
import {ANNOTATION} from '../model/keys.js';
import {type ApiKind, isOfClusterApi, kindId, splitApiVersion} from '../model/kinds.js';
import type {Edit} from '../model/manifest-change.js';
import type {Identity} from '../model/objects.js';
import {OWNERS} from '../owners/registry.js';
import type {Found} from '../read/objects/snapshot-of.js';
import {isUnfilledTemplate, unfilledManifest} from '../read/objects/unpack.js';
import {type Difference, differences} from '../util/differences.js';
import {UserError} from '../util/errors.js';
import {isEqual, isJsonObject, type JsonObject, textAt, valueAt, without} from '../util/json.js';
import {inNamespaces, listed} from '../util/words.js';

/** One object that the new manifests have, or that only the previous ones had. */
export interface Submission extends ApiKind, Identity {
  readonly apiVersion: string;
  readonly file: string;
  readonly manifest: RawObject | undefined;
  readonly previous: RawObject | undefined;
  /** Its manifest names no namespace, so this one is a default. */
  readonly isPlacedByDefault: boolean;
}

/** Gives the namespace for a manifest that names none. */
export type Placer = (object: ApiKind & {readonly name: string}) => string;

export function keyOf(kind: ApiKind, namespace: string, name: string): string {
  return `${kindId(kind)} ${namespace}/${name}`;
}

export function isPlatformKind(kind: ApiKind): boolean {
  return OWNERS.some(({edits}) => edits?.isOwnKind?.(kind));
}

/** Whether objects of this kind are there to make Machines. */
export function concernsMachines(kind: ApiKind): boolean {
  return (
    isOfClusterApi(kind) || machineTypes().some(({apiGroup}) => apiGroup === kind.apiGroup) || isPlatformKind(kind)
  );
}

/** Kubernetes' own kinds are left out at once. Any other might turn out to own a group. */
export function submissionsOf(manifests: readonly Found[], previous: readonly Found[], place: Placer): Submission[] {
  const [now, earlier] = [byKey(manifests, place), byKey(previous, place)];
  return [
    ...[...now].map(([key, one]) => ({...one, previous: earlier.get(key)?.manifest})),
    ...[...earlier].flatMap(([key, one]) =>
      now.has(key) ? [] : [{...one, manifest: undefined, previous: one.manifest}],
    ),
  ];
}

function byKey(found: readonly Found[], place: Placer): Map<string, Submission> {
  const submissions = new Map<string, Submission>();
  for (const {raw, file} of found) {
    const kind = kindOfRaw(raw);
    const name = textAt(raw, 'metadata', 'name');
    if (concernsMachines(kind)) checkIdentity(raw, file);
    else if (name === undefined || !kind.apiGroup.includes('.')) continue;
    // Only a generated name is left, and that makes a new object.
    if (name === undefined) continue;
    const written = textAt(raw, 'metadata', 'namespace');
    const namespace = written ?? place({...kind, name});
    const manifest = asApplied(raw, namespace);
    const key = keyOf(kind, namespace, name);
    const twin = submissions.get(key);
    if (twin && concernsMachines(kind) && !isEqual(twin.manifest, manifest))
      throw new UserError(
        `The manifests have two differing copies of ${raw.kind} ${namespace}/${name}, in ${listed([...new Set([twin.file, file])])}.`,
        'Pass what would be applied, such as the output of kustomize build or helm template.',
      );
    submissions.set(key, {
      ...kind,
      namespace,
      name,
      apiVersion: raw.apiVersion,
      file,
      manifest,
      previous: undefined,
      isPlacedByDefault: written === undefined,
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

/** A manifest may be an edited dump. What only the server writes is no part of a change. */
function asApplied(raw: RawObject, namespace: string): RawObject {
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
    ...without(raw, 'status'),
    apiVersion: raw.apiVersion,
    kind: raw.kind,
    metadata: {...metadata, ...annotations, namespace},
  });
}

/** A wrong namespace would make every object seem new, and the change harmless. */
export function misplaced({kind, name, namespace}: ApiKind & Identity, others: readonly string[]): UserError {
  return new UserError(
    `The manifest of ${kind} ${name} names no namespace. There is no such object in namespace ${namespace}, but there is one ${inNamespaces(others)}.`,
    'Give the namespace that the manifests are applied to with -n.',
  );
}

/** Where the groups are that these objects can reach. */
export function namespacesOfGroups(submissions: readonly Submission[]): string[] {
  const namespaces = submissions.flatMap((one) => {
    const stated = OWNERS.map(({edits}) => edits?.groupNamespaces?.(one, one.manifest ?? one.previous ?? {})).find(
      Boolean,
    );
    return stated ?? (concernsMachines(one) ? [one.namespace] : []);
  });
  return [...new Set(namespaces)];
}

/** `before` and `after` are as the server or the merge gave them. */
export function editOf(
  submission: Submission,
  {before, after, isUnseen = false}: Pick<Edit, 'before' | 'after'> & {readonly isUnseen?: boolean},
): Edit {
  const {apiGroup, kind, namespace, name, manifest, previous} = submission;
  const isMap = (field: string): boolean => OWNERS.some(({edits}) => edits?.isMap?.(submission, field));
  const changed = before && after ? differences(contentOf(before), contentOf(after), isMap) : [];
  return {
    apiGroup,
    kind,
    namespace,
    name,
    manifest,
    previous,
    before,
    after,
    isUnseen,
    isPlatforms: isPlatformKind(submission),
    differences: changed.filter(isRealDifference),
  };
}

function contentOf(raw: JsonObject): JsonObject {
  const annotations = without(
    valueAt(raw, 'metadata', 'annotations'),
    ANNOTATION.lastApplied,
    ANNOTATION.conversionData,
  );
  return {
    ...without(raw, 'apiVersion', 'kind', 'status'),
    metadata: {labels: valueAt(raw, 'metadata', 'labels'), annotations},
  };
}

/** A reference to another API version of the same object is the same reference. */
function isRealDifference({field, from, to}: Difference): boolean {
  if (!/ef\.apiVersion$/.test(field) || typeof from !== 'string' || typeof to !== 'string') return true;
  return splitApiVersion(from).apiGroup !== splitApiVersion(to).apiGroup;
}
