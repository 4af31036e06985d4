/** A change laid over saved objects, with no server to ask. */

import {topLevelGroups} from '../controllers/groups.js';
import {controllerNamedBy} from '../controllers/registry.js';
import {reorderedArguments} from '../model/decode/conversion.js';
import {kindOfRaw, type RawObject} from '../model/decode/decoder.js';
import {lastAppliedTo} from '../model/decode/managed-fields.js';
import type {Edit} from '../model/manifest-change.js';
import {type Finding, finding} from '../model/findings.js';
import {type ApiKind, kindId} from '../model/kinds.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Found} from '../read/objects/snapshot-of.js';
import {groupBy} from '../util/collections.js';
import {type Difference, isWithin} from '../util/differences.js';
import {UserError} from '../util/errors.js';
import {textAt} from '../util/json.js';
import {inNamespaces} from '../util/words.js';
import type {ChangeList} from './change-plan.js';
import {applyLocally, type ApplyMode} from './merge.js';
import {dependedOn, planChange} from './plan-change.js';
import {keyOfRaw, kindsToLookUp} from './edit-index.js';
import {
  concernsMachines,
  editOf,
  keyOf,
  misplaced,
  namespacesOfGroups,
  type Placer,
  type Submission,
  submissionsOf,
} from './submissions.js';

export interface ChangeInput {
  readonly manifests: readonly Found[];
  readonly previous: readonly Found[];
  readonly mode: ApplyMode;
  /** For manifests that name none. */
  readonly namespace?: string | undefined;
}

export function mergedHere(why: string): Finding {
  return finding(
    'info',
    'merged-locally',
    `${why}, so the manifests were merged here as kubectl apply would merge them. The server's defaults and webhooks played no part.`,
  );
}

export function planOverDump(snapshot: Snapshot, dump: readonly RawObject[], input: ChangeInput): ChangeList {
  const saved = new Map(dump.map((raw) => [keyOfRaw(raw), raw]));
  const kinds = new Set(dump.map((raw) => kindId(kindOfRaw(raw))));
  const all = submissionsOf(input.manifests, input.previous, placer(snapshot, dump, input.namespace));
  const submissions = [
    ...all.filter(concernsMachines),
    ...dependedOn(
      snapshot,
      all.filter((one) => !concernsMachines(one)),
    ),
  ];
  const edits = submissions.map((one) =>
    localEdit(one, saved.get(keyOf(one, one.namespace, one.name)), !kinds.has(kindId(one)), input.mode),
  );
  const wanted = new Set(kindsToLookUp(edits).map(kindId));
  const lookUps = dump.filter((raw) => wanted.has(kindId(kindOfRaw(raw))));
  const list = planChange(snapshot, {
    ...input,
    edits,
    lookUps,
    method: 'local',
    findings: [mergedHere('No cluster was contacted')],
  });
  const known = new Set(snapshot.objects.map(({namespace}) => namespace));
  const unknown = namespacesOfGroups(submissions.filter(concernsMachines)).filter((namespace) => !known.has(namespace));
  if (unknown.length === 0) return list;
  const message = `The dump has nothing ${inNamespaces(unknown)}, so the objects there may only seem new. If they really are, pass --allow-empty.`;
  return {
    ...list,
    findings: [finding('warning', 'not-checked', message), ...list.findings],
    unknownNamespaces: unknown,
  };
}

/** `live` is undefined for an object that was not found. If its whole kind was not read, the old manifest is the best witness. */
export function localEdit(
  submission: Submission,
  live: RawObject | undefined,
  isUnseen: boolean,
  mode: ApplyMode,
): Edit {
  const {manifest, previous} = submission;
  const standIn = isUnseen && !controllerNamedBy(submission) ? previous : undefined;
  const before = live ?? standIn;
  const after = manifest && before ? applyLocally(before, {manifest, previous}, mode) : manifest;
  const edit = editOf(submission, {before, after, isUnseen});
  const unseen = manifest && before ? reorderedArguments(before, manifest, lastAppliedTo(before) ?? previous) : [];
  const isNews = ({field}: Difference): boolean => !edit.differences.some((one) => isWithin(one.field, field));
  return {
    ...edit,
    differences: [...edit.differences, ...unseen.filter(isNews).map((one) => ({...one, isHidden: true}))],
  };
}

/** A dump has no current namespace. An object is taken to be where the dump has one of that name. */
function placer(snapshot: Snapshot, dump: readonly RawObject[], stated: string | undefined): Placer {
  const idOf = (kind: ApiKind, name: string | undefined): string => `${kindId(kind)} ${name ?? ''}`;
  const namesakes = groupBy(dump, (raw) => idOf(kindOfRaw(raw), textAt(raw, 'metadata', 'name')));
  const [only, another] = new Set(topLevelGroups(snapshot).map(({namespace}) => namespace));
  return (object) => {
    const found = [
      ...new Set(
        (namesakes.get(idOf(object, object.name)) ?? []).map(
          (raw) => textAt(raw, 'metadata', 'namespace') ?? 'default',
        ),
      ),
    ];
    if (stated !== undefined) {
      if (found.length > 0 && !found.includes(stated) && !snapshot.objects.some(({namespace}) => namespace === stated))
        throw misplaced({...object, namespace: stated}, found);
      return stated;
    }
    if (found.length > 1 && concernsMachines(object))
      throw new UserError(
        `The manifest of ${object.kind} ${object.name} names no namespace, and the dump has such an object ${inNamespaces(found)}.`,
        'Give the namespace that the manifests are applied to with -n.',
      );
    return found[0] ?? (another === undefined ? only : undefined) ?? 'default';
  };
}
