/** From a change to a Plan for each group that it touches, and to a class for each of its objects. */

import {allGroups} from '../controllers/groups.js';
import {type Finding, finding, gravestFirst, needsAttention} from '../model/findings.js';
import {CRD} from '../model/kinds.js';
import {type Edit, keyOf, type ObjectId, objectIdOf} from '../model/manifest-change.js';
import {type ApiObject, CLUSTER, type Cluster, isA, isMachine, type Machine} from '../model/objects.js';
import {Snapshot} from '../model/snapshot.js';
import {kindRulesOf} from '../owners/judges.js';
import {checkClusterExists, unknownKindFindings, unlistedGroups} from '../plan/explain.js';
import {planGroup} from '../plan/plan-group.js';
import {countWhere, uniqueBy} from '../util/collections.js';
import {valueAt} from '../util/json.js';
import {unknownFindings, unmatchedFindings, upgradeFindings} from './causes.js';
import type {ChangedObject, ChangeList, NewGroup} from './change-plan.js';
import {Change} from './change.js';
import {classReaches} from './class-reach.js';
import {effectsOfType, outdatedBy, Survey, type Touched} from './effects.js';
import {isInstallation, mayBeUpgrade} from './installations.js';
import {machineEdits} from './machine-edits.js';
import {type Planner, planTouched} from './plan-touched.js';
import {concernsMachines, isSharedKind, isUnchanged, type Submission, unreadIn} from './submissions.js';
import {changedChecks, withBlindChecks, withNewProspects} from './unattended.js';
import {BEYOND, type Extent, type UnknownObject, type Unmatched, unmatchedEdits} from './unmatched-edits.js';

export interface ChangeRequest {
  readonly method: ChangeList['method'];
  readonly extent: Extent;
  readonly isRefused?: boolean;
  /** About how the edits were worked out. */
  readonly findings: readonly Finding[];
  readonly planner?: Planner;
}

interface Surveyed {
  readonly survey: Survey;
  readonly touched: readonly Touched[];
  readonly marked: readonly Machine[];
  readonly unmatched: readonly Unmatched[];
}

/** Asks for the objects and edits that a plan needs, and plans nothing. */
export function gather(change: Change, extent: Extent): void {
  surveyed(change, extent, true);
}

function surveyed(change: Change, extent: Extent, isGathering = false): Surveyed {
  const survey = new Survey(change, {isByManifests: extent === 'manifests', isGathering});
  const ofGroups = allGroups(change.snapshot).map((group) => survey.touch(group));
  const {byGroup, edited: marked} = machineEdits(survey);
  const touched = ofGroups.map((one) => ({...one, effects: [...one.effects, ...(byGroup.get(one.group) ?? [])]}));
  for (const {edit} of touched.flatMap(({effects}) => effects)) survey.reached.add(keyOf(edit));
  return {
    survey,
    touched: touched.filter(({effects}) => effects.length > 0),
    marked,
    unmatched: unmatchedEdits(survey, extent),
  };
}

export function planChange(change: Change, request: ChangeRequest): ChangeList {
  const {snapshot} = change;
  checkClusterExists(snapshot);
  const found = surveyed(change, request.extent);
  const {survey, marked, unmatched} = found;
  const inScope = found.touched.filter(({group}) => snapshot.isInScope(group));
  const touched = inScope
    .filter(({effects}) => effects.some(({type}) => type !== 'note'))
    .map((one) => ({...one, edited: {...one.edited, outdatedByChange: outdatedBy(one, snapshot)}}));
  const decoded = change.known
    .filter(({differences}) => differences.length > 0)
    .flatMap((edit) => survey.decode(edit) ?? []);
  const proposed = withNewSpecs(snapshot, touched, [...decoded, ...marked]);
  const judged = touched.map((one) => withBlindChecks(one, snapshot, proposed));
  const plans = judged.map((one) =>
    withNewProspects(planTouched(one, {present: snapshot, proposed}, request.planner ?? planGroup), one, snapshot),
  );

  const unread = unreadIn(change.input);
  const upgrades = upgradesIn(found);
  const beyond = request.extent === 'everything' ? [] : sharedBeyond(found, BEYOND[request.extent]);
  const unknown = [...unmatched.filter((one) => one.type === 'unknown'), ...beyond];
  const notes = inScope.flatMap((one) => effectsOfType(one, 'note').map((effect) => effect.finding));
  const changed = classified({...found, touched: [...found.touched, ...judged]}, upgrades, beyond);
  const mattering = new Set([...survey.reached, ...changed.filter((one) => one.class !== 'unrelated').map(keyOf)]);
  return {
    snapshot,
    plans,
    findings: [
      ...request.findings,
      ...unknownFindings(plans),
      ...unmatchedFindings(unknown),
      ...unread.map((cause) => finding('warning', 'not-checked', cause)),
      ...upgradeFindings(upgrades),
      ...uniqueBy(notes, ({message}) => message),
      ...unlistedGroups(snapshot),
      ...unknownKindFindings(snapshot),
    ].sort(gravestFirst),
    method: request.method,
    objects: countWhere(change.submissions, (one) => concernsMachines(one) || mattering.has(keyOf(one))),
    changed,
    unread: unread.length,
    upgrades,
    clusterClasses: classReaches(snapshot, touched, plans, request.extent),
    newGroups: unmatched.filter(({type}) => type === 'new-group').map(({id}) => newGroupOf(id)),
    isPartial: unknown.length + unread.length > 0 || unlistedGroups(snapshot).some(needsAttention),
    isRefused: request.isRefused ?? false,
  };
}

function newGroupOf(submission: Submission): NewGroup {
  const replicas = valueAt(submission.manifest, 'spec', 'replicas');
  return {...objectIdOf(submission, submission), replicas: typeof replicas === 'number' ? replicas : undefined};
}

/** The CRD of a group is on its path, and a new one still means a new release. */
function upgradesIn({survey: {change, reached}, unmatched}: Surveyed): ObjectId[] {
  const crds = change
    .matching(CRD)
    .filter((one) => reached.has(keyOf(one)) && one.manifest && !isUnchanged(one) && isInstallation(one));
  const isUpgrade = (id: ObjectId): boolean => {
    const edit = change.editOf(id);
    return edit !== undefined && mayBeUpgrade(edit, change.input.previous !== undefined);
  };
  return [...unmatched.filter(({type}) => type === 'upgrade').map(({id}) => id), ...crds.filter(isUpgrade)].map((id) =>
    objectIdOf(id, id),
  );
}

/** A class or an applier that reaches the groups here may reach others. */ function sharedBeyond(
  {survey: {change}, touched}: Surveyed,
  cause: string,
): UnknownObject[] {
  const effects = touched
    .flatMap((one) => one.effects)
    .filter(({type, edit}) => type !== 'note' && (type !== 'nothing' || isSharedKind(edit)));
  const shared = uniqueBy(
    effects.map(({edit}) => edit),
    keyOf,
  ).filter((edit) => kindRulesOf(edit)?.applies ?? isSharedKind(edit));
  return shared.flatMap((edit) => {
    const id = change.submissionOf(edit);
    return id ? [{id, type: 'unknown', cause} as const] : [];
  });
}

/** Each object that the change may alter, once. */
function classified(
  {survey, touched, unmatched}: Surveyed,
  upgrades: readonly ObjectId[],
  beyond: readonly UnknownObject[],
): ChangedObject[] {
  const effects = touched.flatMap((one) => one.effects);
  const unknown = new Set(
    [...effects.filter(({type}) => type === 'unknown').map(({edit}) => edit), ...beyond.map(({id}) => id)].map(keyOf),
  );
  const mattering = new Set([...effects.map(({edit}) => edit), ...upgrades].map(keyOf));
  const isChanged = (edit: Edit): boolean =>
    mattering.has(keyOf(edit)) ||
    (!isUnchanged(edit) && (!edit.after || (!edit.before && !edit.isUnseen) || edit.differences.length > 0));
  const classes = {
    unchanged: undefined,
    unrelated: 'unrelated',
    'new-group': 'judged',
    upgrade: 'judged',
    unknown: 'unknown',
  } as const;
  return [
    ...survey.change.known
      .filter((edit) => survey.reached.has(keyOf(edit)) && isChanged(edit))
      .map((edit) => ({...objectIdOf(edit, edit), class: unknown.has(keyOf(edit)) ? 'unknown' : 'judged'}) as const),
    ...unmatched.flatMap(({id, type}) => (classes[type] ? [{...objectIdOf(id, id), class: classes[type]}] : [])),
  ];
}

/** Counts stay as they are, in the topology too: each Plan is given its new one. */
function withNewSpecs(snapshot: Snapshot, touched: readonly Touched[], decoded: readonly ApiObject[]): Snapshot {
  const replacements = new Map<ApiObject | undefined, ApiObject>(touched.map(({group, edited}) => [group, edited]));
  for (const machine of decoded.filter(isMachine))
    replacements.set(snapshot.get<Machine>(machine.type, machine.namespace, machine.name), machine);
  for (const object of decoded.filter((one) => isA(one, CLUSTER))) {
    const live = snapshot.get(CLUSTER, object.namespace, object.name);
    if (live)
      replacements.set(live, {
        ...live,
        isPaused: object.isPaused,
        annotations: object.annotations,
      } satisfies Cluster as Cluster);
  }
  const {added, keys} = changedChecks(touched);
  const kept =
    keys.size > 0
      ? snapshot.objects.filter((object) => !keys.has(keyOf(objectIdOf(object.type, object))))
      : snapshot.objects;
  return new Snapshot({...snapshot, objects: [...kept.map((object) => replacements.get(object) ?? object), ...added]});
}
