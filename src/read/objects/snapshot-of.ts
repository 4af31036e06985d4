import {distance} from 'fastest-levenshtein';
import {dumpCommand} from '../../controllers/groups.js';
import {HEALTH_CHECK_DECODERS} from '../../controllers/health/objects.js';
import {controllerNamedBy, CONTROLLERS, groupTypes, machineApis, machineTypes} from '../../controllers/registry.js';
import {CLUSTER_DECODER} from '../../model/decode/cluster.js';
import {Decoder, kindOfRaw, type RawObject} from '../../model/decode/decoder.js';
import {decodeInstallation, decodeServedApi} from '../../model/decode/evidence.js';
import {machineDecoder} from '../../model/decode/machine.js';
import {carriesStatus, standInUid} from '../../model/decode/metadata.js';
import {DRAIN_RULE_DECODER, HOST_DECODERS} from '../../model/decode/other-kinds.js';
import {machineEventIn} from '../../model/events.js';
import {
  type ApiKind,
  isOfClusterApi,
  isSameKind,
  kindId,
  type ObjectType,
  splitApiVersion,
  targetName,
  typeReferredTo,
} from '../../model/kinds.js';
import {type ApiObject, CLUSTER, controllingReference, isA, isGroup, MACHINE} from '../../model/objects.js';
import type {Coverage, Origin, Terms} from '../../model/reading.js';
import {Snapshot} from '../../model/snapshot.js';
import {getCommand} from '../../model/suggestions.js';
import type {Target} from '../../model/targets.js';
import {OWNERS, ownerTargetOf} from '../../owners/registry.js';
import {uniqueBy} from '../../util/collections.js';
import {UserError} from '../../util/errors.js';
import {areEquivalent, valueAt} from '../../util/json.js';
import {MalformedObject} from '../../util/schema.js';
import {isUnfilledTemplate, unfilledTemplate} from './unpack.js';

/** A raw object, and the file that it was found in. */
export interface Found {
  readonly raw: RawObject;
  readonly file: string;
  /** The absolute path of a manifest's file or kustomization. */
  readonly path?: string | undefined;
}

/** Something among the manifests that could not be read. `cause` gives the next step too. */
export interface Unread {
  readonly cause: string;
  /** Equal before and after a change that leaves it alone. */
  readonly content?: string;
  /** A tool's settings, which count only if they are known to change. */
  readonly isSettings?: boolean;
}

export interface Manifests {
  readonly found: readonly Found[];
  readonly unread: readonly Unread[];
}

const USE_DIFF =
  'To see what a manifest would delete, use: kubectl capi-scaledown diff -f MANIFEST --base DUMP (or without --base, against the cluster).';

/** A Snapshot of objects that may be any part of a cluster's. The Origin's namespace narrows it. */
export function snapshotOf(found: readonly Found[], terms: Terms, target?: Target): Snapshot {
  const asked = terms.origin;
  const decoder = createDecoder();
  const unknownKinds = unknownKindsIn(found, decoder);
  const everywhere = decodeAll(
    decoder,
    found.filter(({raw}) => decoder.typeOf(kindOfRaw(raw)) && !hasStandIn(raw)),
  );
  const own = ownerTargetOf(target);
  const owner = everywhere.find(
    ({type, namespace, name}) => type === own?.type && namespace === asked.namespace && name === target?.name,
  );
  const origin = own && owner ? {...asked, namespace: own.groupNamespace(owner)} : asked;
  const {namespace} = origin;
  if (found.some(({raw}) => decoder.typeOf(kindOfRaw(raw))) && isOnlyManifests(found))
    throw new UserError(
      `${origin.description} holds manifests, and no Machines. It is not a dump of a cluster.`,
      `${USE_DIFF} Make a dump with: ${dumpCommand(origin)}`,
    );
  if (
    !everywhere.some(
      ({type}) => isOfClusterApi(type) || machineTypes().some(({apiGroup}) => apiGroup === type.apiGroup),
    )
  ) {
    throw new UserError(
      `There are no Cluster API objects in ${origin.description}.`,
      `Make a dump with: ${dumpCommand(origin)}`,
    );
  }
  // The owner of a count may live in another namespace than its group.
  const ofOwners = new Set(OWNERS.flatMap(({decoders = []}) => decoders.map(({type}) => type)));
  const objects = everywhere.filter(
    (object) => (namespace ?? object.namespace) === object.namespace || ofOwners.has(object.type),
  );
  rejectManifests(objects, origin);
  const providerKinds = infrastructureKinds(objects);
  const controlPlanes = objects.flatMap((object) => (isA(object, CLUSTER) && object.controlPlaneRef) || []);
  const referred = new Set([...providerKinds.keys(), ...controlPlanes.map(kindId)]);
  const infrastructure = decodeAll(
    decoder,
    found.filter(({raw}) => referred.has(kindId(kindOfRaw(raw))) && !decoder.typeOf(kindOfRaw(raw))),
  );

  // Files cannot show that a kind has no objects, so a kind without any counts as not read.
  const present = new Set([...everywhere, ...infrastructure].map(({type}) => kindId(type)));
  const place = {...origin, namespace: namespace ?? objects[0]?.namespace};
  const coverageOf = (type: ObjectType): Coverage =>
    present.has(kindId(type))
      ? {state: 'unverified'}
      : {
          state: 'absent',
          cause: `the dump has no ${type.kind}s`,
          remedy: `Save them too, and pass that file with another -f: ${getCommand([type], place)}`,
        };
  return new Snapshot({
    ...terms,
    origin,
    unknownKinds,
    objects: [...objects, ...infrastructure],
    events: found.flatMap(({raw}) => (raw.kind === 'Event' && machineEventIn(raw)) || []),
    installations: found.flatMap(({raw}) => decodeInstallation(raw) ?? []),
    servedApis: found.flatMap(({raw}) => decodeServedApi(raw) ?? []),
    coverage: new Map([...decoder.types, ...providerKinds.values()].map((type) => [kindId(type), coverageOf(type)])),
  });
}

/** A later release may add a kind. One that only a slip of the pen sets apart from a known kind hides an object that counts. */
export function unknownKindsIn(found: readonly Found[], decoder: Decoder): ApiKind[] {
  const unread = uniqueBy(found, ({raw}) => `${raw.apiVersion} ${raw.kind}`).filter(
    ({raw}) => !decoder.typeOf(kindOfRaw(raw)),
  );
  return unread.flatMap(({raw, file}) => {
    const own = kindOfRaw(raw);
    const api = machineApis().find(({type}) => type.apiGroup === own.apiGroup);
    if (api ? api.otherKinds.includes(own.kind) : !isOfClusterApi(own)) return [];
    // Any provider may add kinds to the other groups of Cluster API, with names that differ by one letter.
    const isMeant = ({kind}: ApiKind): boolean => distance(kind.toLowerCase(), own.kind.toLowerCase()) <= (api ? 2 : 0);
    const meant = [CLUSTER, ...machineTypes(), ...groupTypes()].find(isMeant);
    if (!meant) return api ? [own] : [];
    throw new UserError(
      `${file} has an object of the kind ${own.kind}, which the API group ${own.apiGroup} does not have.`,
      `If it is a ${meant.kind} of ${meant.apiGroup}, correct its kind and apiVersion.`,
    );
  });
}

/** A provider's control plane in an API version that is not known here is left unread, and so gets no prediction. */
function hasStandIn(raw: RawObject): boolean {
  const {hasOpaqueStandIn, type} = controllerNamedBy(kindOfRaw(raw)) ?? {};
  return hasOpaqueStandIn === true && !type?.versions?.includes(splitApiVersion(raw.apiVersion).version);
}

function isOnlyManifests(found: readonly Found[]): boolean {
  const isUnsaved = ({raw}: Found): boolean => valueAt(raw, 'metadata', 'uid') === undefined && !carriesStatus(raw);
  return found.every((one) => isUnsaved(one) && !machineTypes().some((type) => isSameKind(kindOfRaw(one.raw), type)));
}

/** A manifest lacks the uid and the defaults that a server adds. Beside live objects it would seem to own nothing. */
function rejectManifests(objects: readonly ApiObject[], origin: Origin): void {
  const keyOf = (kind: ApiKind, namespace: string, name: string): string => `${kindId(kind)} ${namespace}/${name}`;
  const groups = new Map(
    objects.filter(isGroup).map((group) => [keyOf(group.type, group.namespace, group.name), group]),
  );
  for (const object of objects) {
    const reference = controllingReference(object);
    const owner = reference && groups.get(keyOf(reference, object.namespace, reference.name));
    if (!owner || owner.uid === reference.uid) continue;
    const unsaved = standInUid(owner.namespace, owner.name);
    if (owner.uid !== unsaved && reference.uid !== unsaved) continue;
    const [manifest, live] = owner.uid === unsaved ? [owner, object] : [object, owner];
    throw new UserError(
      `${targetName(manifest)} lacks the uids that ${targetName(live)} has, so it seems to come from a manifest, and not from the cluster.`,
      `${USE_DIFF} Otherwise pass only live objects, and give a new count with --replicas. Make a dump with: ${dumpCommand({...origin, namespace: owner.namespace})}`,
    );
  }
}

function infrastructureKinds(objects: readonly ApiObject[]): Map<string, ObjectType> {
  const references = objects.flatMap((object) => (isA(object, MACHINE) && object.infrastructureRef) || []);
  // kubectl takes the singular too, and that needs no guess.
  return new Map(
    uniqueBy(references, kindId).map((one) => [kindId(one), {...typeReferredTo(one), plural: one.kind.toLowerCase()}]),
  );
}

/** Identical copies, as from overlapping dumps, count once. */
function decodeAll(decoder: Decoder, found: readonly Found[]): ApiObject[] {
  const seen = new Map<string, {object: ApiObject; file: string}>();
  for (const one of found) {
    const object = decodeOrExplain((raw) => decoder.decode(raw), one);
    if (isUnfilledTemplate(object.namespace + object.name)) throw unfilledTemplate(one.file);
    const {type, namespace, name} = object;
    const key = `${kindId(type)} ${namespace}/${name}`;
    const earlier = seen.get(key);
    if (earlier && !areEquivalent(earlier.object, object, (value) => value)) {
      const where = earlier.file === one.file ? one.file : `${earlier.file} and ${one.file}`;
      throw new UserError(
        `There are two differing copies of ${type.kind} ${namespace}/${name} in ${where}.`,
        `Use one dump, made at one time. ${USE_DIFF}`,
      );
    }
    seen.set(key, {object, file: one.file});
  }
  return [...seen.values()].map(({object}) => object);
}

export function decodeOrExplain<Decoded>(decode: (raw: RawObject) => Decoded, {raw, file}: Found): Decoded {
  try {
    return decode(raw);
  } catch (error) {
    if (!(error instanceof MalformedObject)) throw error;
    if (isUnfilledTemplate(JSON.stringify(raw))) throw unfilledTemplate(file);
    const name = valueAt(raw, 'metadata', 'name');
    const what = typeof name === 'string' ? `${raw.kind} ${name}` : `a ${raw.kind}`;
    throw new UserError(
      `Cannot read ${what} in ${file}: ${error.message}.`,
      'If the file was edited or cut off, save it again with kubectl get -o yaml.',
    );
  }
}

/** Decodes every kind that a module of either registry reads. */
export function createDecoder(): Decoder {
  return new Decoder([
    CLUSTER_DECODER,
    machineDecoder(),
    DRAIN_RULE_DECODER,
    ...HOST_DECODERS,
    ...HEALTH_CHECK_DECODERS,
    ...[...CONTROLLERS, ...OWNERS].flatMap(({decoders = []}) => decoders),
  ]);
}
