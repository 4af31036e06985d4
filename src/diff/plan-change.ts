/** From the edits of a change to a Plan for each group that it touches. */

import {allGroups, groupOf, topLevelGroups} from '../controllers/groups.js';
import type {RawObject} from '../model/decode/decoder.js';
import type {Edit} from '../model/manifest-change.js';
import {type Finding, gravestFirst, needsAttention} from '../model/findings.js';
import {type ApiObject, CLUSTER, type Cluster, isA, isMachine} from '../model/objects.js';
import {Snapshot} from '../model/snapshot.js';
import {checkClusterExists, unknownKindFindings, unlistedGroups} from '../plan/explain.js';
import {createDecoder} from '../read/objects/snapshot-of.js';
import {groupBy} from '../util/collections.js';
import type {ChangeList} from './change-plan.js';
import {decodeEdited, outdatedBy, touch, type Touched} from './effects.js';
import {unmatchedEdits} from './unmatched-edits.js';
import {EditIndex} from './edit-index.js';
import {keyOf, type Submission} from './submissions.js';
import {planTouched} from './plan-touched.js';

export interface ChangeRequest {
  readonly edits: readonly Edit[];
  /** The objects of `kindsToLookUp`. */
  readonly lookUps: readonly RawObject[];
  readonly method: ChangeList['method'];
  readonly isRefused?: boolean;
  /** About how the edits were worked out. */
  readonly findings: readonly Finding[];
}

/** Of objects that need have nothing to do with Machines, such as a HelmRelease, those that some group depends on. */
export function dependedOn(snapshot: Snapshot, others: readonly Submission[]): Submission[] {
  if (others.length === 0) return [];
  const [probe, decoder] = [new EditIndex(snapshot, [], []), createDecoder()];
  for (const group of topLevelGroups(snapshot)) touch(group, probe, decoder);
  return others.filter((one) => probe.asked.has(keyOf(one, one.namespace, one.name)));
}

export function planChange(snapshot: Snapshot, request: ChangeRequest): ChangeList {
  const {edits} = request;
  checkClusterExists(snapshot);
  const [proposal, decoder] = [new EditIndex(snapshot, edits, request.lookUps), createDecoder()];
  const decoded = new Map(
    edits
      .filter((edit) => decoder.typeOf(edit) && edit.differences.length > 0)
      .map((edit) => [edit, decodeEdited(decoder, edit)]),
  );
  const marked = [...decoded.values()].filter((object) => object !== undefined && isMachine(object));
  const touched = allGroups(snapshot)
    .map((group) => touch(group, proposal, decoder))
    .map((one) => withMachineEdits(one, snapshot, decoded))
    .filter(({effects}) => effects.length > 0)
    .map((one) => ({...one, edited: {...one.edited, outdatedByChange: outdatedBy(one, snapshot)}}));
  const proposed = withNewSpecs(snapshot, touched, [...decoded.values()]).assuming(marked);
  const judged = new Set(touched.flatMap(({effects}) => effects.map(({edit}) => edit)));
  const strays = edits.filter(
    (edit) => !judged.has(edit) && !proposal.asked.has(keyOf(edit, edit.namespace, edit.name)),
  );
  const unmatched = unmatchedEdits(snapshot, strays);
  return {
    snapshot,
    plans: touched.filter(({group}) => snapshot.isInScope(group)).map((one) => planTouched(one, proposed)),
    findings: [
      ...request.findings,
      ...unmatched.findings,
      ...unlistedGroups(snapshot),
      ...unknownKindFindings(snapshot),
    ].sort(gravestFirst),
    method: request.method,
    objects: edits.length,
    newGroups: unmatched.newGroups,
    isPartial: unmatched.isPartial || unlistedGroups(snapshot).some(needsAttention),
    isRefused: request.isRefused ?? false,
  };
}

/** A mark can come through Git too, and decides a scale-down that is waiting. */
function withMachineEdits(
  touched: Touched,
  snapshot: Snapshot,
  decoded: ReadonlyMap<Edit, ApiObject | undefined>,
): Touched {
  const byGroup = snapshot.memo(decoded, () =>
    groupBy([...decoded.keys()], (edit) => {
      const object = decoded.get(edit);
      return object && isMachine(object) ? groupOf(snapshot, object) : undefined;
    }),
  );
  const effects = (byGroup.get(touched.group) ?? []).map((edit) => ({edit, type: 'nothing'}) as const);
  return {...touched, effects: [...touched.effects, ...effects]};
}

/** Counts stay as they are, in the topology too: each Plan is given its new one. */
function withNewSpecs(
  snapshot: Snapshot,
  touched: readonly Touched[],
  decoded: readonly (ApiObject | undefined)[],
): Snapshot {
  const replacements = new Map<ApiObject | undefined, ApiObject>(touched.map(({group, edited}) => [group, edited]));
  for (const object of decoded) {
    const live = object && isA(object, CLUSTER) ? snapshot.get(CLUSTER, object.namespace, object.name) : undefined;
    if (live && object && isA(object, CLUSTER))
      replacements.set(live, {
        ...live,
        isPaused: object.isPaused,
        annotations: object.annotations,
      } satisfies Cluster as Cluster);
  }
  return new Snapshot({...snapshot, objects: snapshot.objects.map((object) => replacements.get(object) ?? object)});
}
