/** How programs such as Flux apply manifests, and how objects lead to one another. The owners' modules fill this in for `diff`. */

import {type JsonObject, listAt, type StringMap, valueAt, without} from '../util/json.js';
import {managersIn} from './decode/managed-fields.js';
import {ANNOTATION} from './keys.js';
import type {ApiKind} from './kinds.js';
import type {FieldRules, Keeping, ObjectId} from './manifest-change.js';
import type {FieldManager, TemplateMetadata} from './objects.js';

/** What an object shows of who applies it. */
export interface Traced extends ObjectId, TemplateMetadata {
  /** Empty if it came without `managedFields`. */
  readonly managers: readonly FieldManager[];
  readonly hasLastApplied: boolean;
  readonly hasOwners: boolean;
}

/** What the removal of an object does to one below it, strongest first. `feeds`: that is made from it, in a way that is not known. */
export const TIES = ['deletes', 'may-delete', 'feeds', 'orphans'] as const;
export type Tie = (typeof TIES)[number];

/** One step of a path, away from a group. What it leaves out matches anything. */
export interface Link {
  readonly kind: string;
  readonly apiGroup?: string | undefined;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  readonly tie: Tie;
  /** A sentence, if the link is only possible. */
  readonly doubt?: string | undefined;
}

/** One way to lay a manifest over an object. `two-way` sends only what differs from the old manifest. */
export interface Way {
  readonly merge: 'client-side' | 'server-side' | 'two-way' | 'replace' | 'recreate' | 'none';
  readonly manager: string;
  /** The managers whose fields it makes its own first. */
  readonly takesOver?: RegExp | undefined;
  /** It fails where it would change a field of another manager, unless it is forced. */
  readonly mayConflict?: boolean;
}

/** The set in which an applier keeps an object, such as a Flux Kustomization or a Helm release. */
export interface Holder {
  /** It tells one set from another. */
  readonly title: string;
  /** The objects that may define the set. */
  readonly links: readonly Link[];
  /** This object's manifest is no sign that the other manifests of the set were given too. */
  readonly isOftenAlone?: boolean;
  /** It applies the manifests in the order in which they are written. */
  readonly keepsOrder?: boolean;
}

/** `settings` is the object that defines the set, if it was read. */
export interface ApplyRules {
  /** Undefined unless the object has this applier's trace. */
  readonly holderOf: (object: Traced) => Holder | undefined;
  /** Each that fits the evidence. `wanted` has the labels and annotations of the manifest. */
  readonly waysOf: (object: Traced, wanted: TemplateMetadata, settings: JsonObject | undefined) => readonly Way[];
  /** Set if it does not delete, or may not delete, what the manifests no longer have. */
  readonly keeps?: (settings: JsonObject | undefined, object: Traced) => Keeping | undefined;
  /** A sentence, if it alters this manifest in a way that is not modelled. */
  readonly alters?: (object: ObjectId, settings: JsonObject) => string | undefined;
  /** The namespace into which it puts every manifest. */
  readonly namespaceOf?: (settings: JsonObject) => string | undefined;
  /** Set if it fills in `${NAME}`. What it cannot tell, it leaves as it is. */
  readonly substitute?: (
    manifest: JsonObject,
    settings: JsonObject,
    read: (id: ObjectId) => JsonObject | undefined,
  ) => JsonObject;
}

/** What is known of a kind that can be on the path to a group. */
export interface KindRules {
  readonly isFor: (kind: ApiKind) => boolean;
  /** No reference is followed out of a field that has no effect, or has it `elsewhere`. */
  readonly rules: FieldRules;
  /** Set for a kind that applies other objects, which may be any. */
  readonly applies?: {
    readonly whenDeleted: (raw: JsonObject) => Tie;
    /** Where one that was not read may take its input from. */
    readonly inputs?: (namespace: string) => readonly Omit<Link, 'tie'>[];
    /** The folder of a repository that it applies. */
    readonly folderOf?: (raw: JsonObject) => string | undefined;
  };
}

/** Whether a manager has written to the object with server-side apply, or without. Undefined if it has not. */
export function appliesServerSide({managers}: Traced, name: string): boolean | undefined {
  const own = managers.filter((manager) => manager.name === name);
  return own.length > 0 ? own.some(({applies}) => applies) : undefined;
}

export function tracedOf(id: ObjectId, raw: JsonObject | undefined): Traced {
  const strings = (key: string): StringMap =>
    Object.fromEntries(
      Object.entries(without(valueAt(raw, 'metadata', key))).filter(([, value]) => typeof value === 'string'),
    ) as StringMap;
  const {apiGroup, kind, namespace, name} = id;
  const annotations = strings('annotations');
  const managers = managersIn([valueAt(raw, 'metadata', 'managedFields') ?? []].flat());
  return {
    apiGroup,
    kind,
    namespace,
    name,
    labels: strings('labels'),
    annotations,
    managers,
    hasLastApplied: ANNOTATION.lastApplied in annotations,
    hasOwners: listAt(raw, 'metadata', 'ownerReferences').length > 0,
  };
}

export const CLIENT_SIDE: Way = {merge: 'client-side', manager: 'kubectl-client-side-apply'};

/** Upstream: `apply` of Flux's kustomize-controller, and `UpgradeManagedFields` of client-go, which the other two call. */
const TAKE_OVERS: Readonly<Record<string, RegExp>> = {
  'kustomize-controller': /^(kubectl|before-first-apply|kustomize-controller)/,
  'argocd-controller': /^kubectl-client-side-apply$/,
  kubectl: /^kubectl-client-side-apply$/,
};

export function serverSideWay(manager: string): Way {
  return {
    merge: 'server-side',
    manager,
    takesOver: Object.hasOwn(TAKE_OVERS, manager) ? TAKE_OVERS[manager] : undefined,
  };
}
