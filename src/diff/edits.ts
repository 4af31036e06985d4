/** Works out what one manifest does to its object, in each way that it may be applied. */

import {CLIENT_SIDE, type Way} from '../model/applying.js';
import {reorderedArguments} from '../model/decode/conversion.js';
import type {RawObject} from '../model/decode/decoder.js';
import {lastAppliedTo} from '../model/decode/managed-fields.js';
import {listedFields} from '../model/field-names.js';
import {ANNOTATION} from '../model/keys.js';
import {type ApiKind, splitApiVersion} from '../model/kinds.js';
import {describeEdited, type Edit, type Keeping, objectIdOf} from '../model/manifest-change.js';
import {OWNER_EDITS} from '../owners/judges.js';
import {unfilledManifest} from '../read/objects/unpack.js';
import {type Difference, differences, isWithin} from '../util/differences.js';
import {isEqual, type JsonObject, valueAt, without} from '../util/json.js';
import {mergePatch, patched} from '../util/merge-patch.js';
import {resultsOf, type Sides, takesFieldsOver} from './merge.js';
import {concernsMachines, type Submission} from './submissions.js';
import {readable} from './unread-values.js';

/** How the manifest of an object is applied, as far as that can be read. */
export interface Applying {
  readonly title: string | undefined;
  readonly ways: readonly Way[];
  /** A sentence, if the applier alters the manifest in a way that is not modelled. */
  readonly alteration: string | undefined;
  readonly keeping: Keeping | undefined;
  /** Fills in the variables of the old or the new manifest. Undefined for an applier that has none. */
  readonly fill: ((manifest: RawObject, side: 'before' | 'after') => RawObject) | undefined;
}

export interface MergedEdit extends Edit {
  /** Set where a server-side apply of this manifest by this manager is all that happens. */
  readonly request?: {readonly manifest: RawObject; readonly manager: string} | undefined;
}

/** An applier adds these to every manifest. */
const TRACE =
  /^(\w+\.toolkit\.fluxcd\.io\/name(space)?|meta\.helm\.sh\/.*|app\.kubernetes\.io\/(managed-by|instance)|argocd\.argoproj\.io\/(tracking-id|instance)|objectset\.rio\.cattle\.io\/.*|applyset\.kubernetes\.io\/part-of)$/;

/** `live` is undefined for an object that is new, or of which nothing is known. */
export function editOf(
  submission: Submission,
  live: RawObject | undefined,
  isUnseen: boolean,
  applying: Applying,
): MergedEdit {
  const {manifest, previous} = submission;
  const plain = {...objectIdOf(submission, submission), manifest, previous, before: live, isUnseen, differences: []};
  if (!manifest) return {...plain, after: undefined, keeping: applying.keeping};
  if (!live) return {...plain, after: manifest};
  const {sides, unread} = prepared({live, manifest, previous}, submission, applying);

  // What the applier's own patches have made of the object is no doing of this change.
  const ways = applying.alteration && previous ? [{...CLIENT_SIDE, merge: 'two-way'} as const] : applying.ways;
  const results = ways.flatMap((way) => resultsOf(way, sides));
  const after = results
    .slice(1)
    .reduce((sum, result) => patched(sum, mergePatch(live, result)) as RawObject, results[0] ?? live);
  const ofEach = results.length > 1 ? results.map((result) => differencesOf(submission, live, result)) : [];
  const doubtOf = ({field, to}: Difference): string | undefined =>
    ofEach.every((changed) => changed.some((one) => one.field === field && isEqual(one.to, to)))
      ? applying.alteration
      : whyInDoubt(sides, applying);
  const shown = differencesOf(submission, live, after).map((one) => ({...one, doubt: doubtOf(one)}));
  const hidden = reorderedArguments(live, sides.manifest, lastAppliedTo(live) ?? sides.previous)
    .filter(({field}) => !shown.some((one) => isWithin(one.field, field)))
    .map((one) => ({...one, isHidden: true}));
  const [way] = ways;
  if (way?.merge === 'recreate') {
    const whyRemoved = `${applying.title ?? 'its applier'} deletes ${describeEdited(submission)} and makes it anew at each sync, as it has both Replace and Force`;
    return {
      ...plain,
      after: undefined,
      whyRemoved,
      keeping: shown.length > 0 ? undefined : {cause: 'a sync may not come', isSure: false},
    };
  }
  const isPlainApply = results.length === 1 && way?.merge === 'server-side' && !takesFieldsOver(live, way);
  return {
    ...plain,
    after,
    differences: [...shown, ...hidden],
    unread,
    request: isPlainApply ? {manifest: sides.manifest, manager: way.manager} : undefined,
  };
}

function prepared(
  {live, manifest, previous}: Sides,
  submission: Submission,
  {fill}: Applying,
): {sides: Sides; unread: string | undefined} {
  const filled = {
    live,
    manifest: fill?.(manifest, 'after') ?? manifest,
    previous: previous && (fill?.(previous, 'before') ?? previous),
  };
  const now = readable(filled, fill !== undefined);
  if (now.isUnfilled && concernsMachines(submission)) throw unfilledManifest(submission.file);
  const earlier = filled.previous && readable({...filled, manifest: filled.previous}, true).manifest;
  const unread = `${describeEdited(submission)} is encrypted or has an unfilled variable in ${listedFields(now.unread)}, so there is no telling what changes. Pass it as it would be applied.`;
  return {
    sides: {live, manifest: withTraces(now.manifest, live), previous: earlier && withTraces(earlier, live)},
    unread: now.unread.length > 0 ? unread : undefined,
  };
}

function withTraces(manifest: RawObject, live: RawObject): RawObject {
  const maps = ['labels', 'annotations'].flatMap((map) => {
    const traces = Object.entries(without(valueAt(live, 'metadata', map))).filter(([key]) => TRACE.test(key));
    return traces.length > 0
      ? [[map, {...Object.fromEntries(traces), ...without(valueAt(manifest, 'metadata', map))}] as const]
      : [];
  });
  return {...manifest, metadata: {...without(manifest.metadata), ...Object.fromEntries(maps)}};
}

function whyInDoubt({live, previous}: Sides, {title = 'its applier', ways}: Applying): string {
  const [way, another] = ways;
  if (another)
    return `That depends on how ${title} applies it, which the object does not show. State that with --server-side or --field-manager.`;
  if (way?.mayConflict) return `Someone else has set that, so the upgrade by ${title} fails unless it is forced.`;
  const dump =
    valueAt(live, 'metadata', 'managedFields') || previous ? '' : ', or make the dump with --show-managed-fields';
  return `That depends on what ${title} applied before. Give the old manifests with --since or --previous${dump}.`;
}

export function differencesOf(kind: ApiKind, before: JsonObject, after: JsonObject): Difference[] {
  const isMap = (field: string): boolean => OWNER_EDITS.some((edits) => edits.isMap?.(kind, field));
  return differences(contentOf(before), contentOf(after), isMap).filter(isRealDifference);
}

export function contentOf(raw: JsonObject): JsonObject {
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
