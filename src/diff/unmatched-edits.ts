/** Sorts the objects of a change from which no path leads to a group that was read. Most are unrelated. The others must not pass for that. */

import {distance} from 'fastest-levenshtein';
import {controllerNamedBy, groupTypes} from '../controllers/registry.js';
import {type ApiKind, isSameKind, isTemplateKind} from '../model/kinds.js';
import {effectsOfDependency, keyOf} from '../model/manifest-change.js';
import {type ApiObject, CLUSTER, isA, type Reference} from '../model/objects.js';
import {kindRulesOf} from '../owners/judges.js';
import {createDecoder, unknownKindsIn} from '../read/objects/snapshot-of.js';
import {isUnfilledTemplate} from '../read/objects/unpack.js';
import {inNamespaces} from '../util/words.js';
import {Change} from './change.js';
import {Survey} from './effects.js';
import {isInstallation, mayBeUpgrade} from './installations.js';
import {effectsOfStep, type PathStep} from './paths.js';
import {placementOf} from './placement.js';
import {idOfRaw} from './present.js';
import {
  concernsMachines,
  isContainer,
  isMachineKind,
  isSharedKind,
  isUnchanged,
  standsForMachines,
  type Submission,
} from './submissions.js';

export type Unmatched = {readonly id: Submission} & (
  | {readonly type: 'unchanged' | 'unrelated' | 'new-group' | 'upgrade'}
  /** `cause` completes a sentence that starts with the object's name. */
  | {readonly type: 'unknown'; readonly cause: string; readonly isIncomplete?: boolean}
);

export type UnknownObject = Extract<Unmatched, {type: 'unknown'}>;

/** `everything`: all groups were read. `part`: those of some namespaces. `manifests`: only those that the old manifests define. */
export type Extent = 'everything' | 'part' | 'manifests';

export function unmatchedEdits(survey: Survey, extent: Extent): Unmatched[] {
  const {change} = survey;
  const {snapshot} = change;
  const strays = change.submissions.filter((one) => !survey.reached.has(keyOf(one)));
  const unknownKinds = unknownKindsIn(
    strays.flatMap(({manifest: raw, file}) => (raw ? {raw, file} : [])),
    createDecoder(),
  );
  const inputs = extent === 'everything' ? new Map<string, PathStep>() : inputsOfAppliers(survey, strays);
  return strays.map((id): Unmatched => {
    const unknown = (cause: string): Unmatched => ({id, type: 'unknown', cause});
    if (isMissingGroup(change, id)) {
      const cause = `seems to exist, but could not be read from ${snapshot.origin.description}. Use a complete dump, or ask for the permission to list that kind.`;
      return {id, type: 'unknown', cause, isIncomplete: true};
    }
    if (isUnchanged(id)) return {id, type: 'unchanged'};
    if (unknownKinds.some((kind) => isSameKind(kind, id)) || isMisspeltGroup(id))
      return unknown('is of a kind that is not known here. Check its kind and apiVersion.');
    if (isUnfilledTemplate(id.namespace + id.name))
      return unknown(
        'has an unfilled variable in its name, and so could be any object. Pass it as it would be applied.',
      );
    if (isInstallation(id)) return ofInstallation(change, id);
    const isUnread = inputs.has(keyOf(id)) || (extent !== 'everything' && mayReachUnread(id, extent));
    if (!isUnread && !standsForMachines(id) && !isMachineKind(id)) return {id, type: 'unrelated'};

    const edit = change.editOf(id);
    const doubt = whyMayExist(change, id);
    if (doubt) return unknown(doubt);
    if (!edit?.before && !(isUnread && edit?.isUnseen && !change.input.previous))
      return {id, type: controllerNamedBy(id) && id.manifest ? 'new-group' : 'unrelated'};
    if (edit.after && edit.before && edit.differences.length === 0 && !edit.unread) return {id, type: 'unchanged'};
    // What a class's fields do depends on the Clusters that use it.
    const effects = isSharedKind(id) ? effectsOfDependency(edit) : effectsOfStep({id, tie: 'feeds'}, edit);
    const isHarmless = !effects.some(({type}) => type === 'unknown') && !edit.unread;
    // A Cluster that was read has no Machines beside those of its groups.
    if (isHarmless || (isSameKind(id, CLUSTER) && extent !== 'manifests')) return {id, type: 'unrelated'};
    return unknown(
      isUnread
        ? BEYOND[extent]
        : `may delete Machines, but no group in ${snapshot.origin.description} could be tied to that.`,
    );
  });
}

export const BEYOND: Readonly<Record<Extent, string>> = {
  everything: '',
  part: 'may reach groups in other namespaces, which you may not list. Ask for that permission.',
  manifests:
    'may reach groups that the manifests do not define. Compare with the cluster or with a dump, without --local.',
};

/** Whatever applies other objects may apply a group, and so its inputs may change one. */
function inputsOfAppliers({paths}: Survey, strays: readonly Submission[]): Map<string, PathStep> {
  const appliers = strays.filter((one) => kindRulesOf(one)?.applies && !isInstallation(one));
  return paths?.from(appliers.map((id) => ({id, tie: 'feeds'}))) ?? new Map<string, PathStep>();
}

function mayReachUnread(id: Submission, extent: Extent): boolean {
  if (isContainer(id)) return id.manifest === undefined;
  return extent === 'manifests' ? concernsMachines(id) && !(isTemplateKind(id) && !id.manifest) : isSharedKind(id);
}

function isMissingGroup({snapshot, present}: Change, id: Submission): boolean {
  if (!controllerNamedBy(id)) return false;
  const named = snapshot.memo(isMissingGroup, () => {
    const references = (object: ApiObject): (Reference | undefined)[] => [
      ...object.owners,
      isA(object, CLUSTER) ? object.controlPlaneRef : undefined,
    ];
    return new Set(
      snapshot.objects.flatMap((object) =>
        references(object).flatMap((one) => (one ? keyOf({...one, namespace: object.namespace}) : [])),
      ),
    );
  });
  // A Cluster can be waiting for the very control plane that the change adds.
  const isNamed = named.has(keyOf(id)) && !present.isKnownAbsent(id);
  return present.peek(id) !== undefined || isNamed || snapshot.gap(id)?.state === 'unreadable';
}

function isMisspeltGroup({apiGroup, kind}: ApiKind): boolean {
  return [CLUSTER, ...groupTypes()].some(
    (type) => type.kind === kind && type.apiGroup !== apiGroup && distance(type.apiGroup, apiGroup) <= 2,
  );
}

/** An object that is not where its manifest says may still be somewhere, as under a Flux targetNamespace. */
function whyMayExist({present, snapshot, input, submissions}: Change, id: Submission): string | undefined {
  if (!standsForMachines(id) || present.peek(id)) return undefined;
  const namesakes = present.namesakes(id);
  const where = `is not in namespace ${id.namespace} of ${snapshot.origin.description}`;
  const elsewhere =
    namesakes.length > 0 ? `, but there is one ${inNamespaces(namesakes.map((raw) => idOfRaw(raw).namespace))}` : '';
  const nextStep = 'Check that this is the right cluster, and pass the manifests as they would be applied.';
  if (id.previous)
    return id.manifest || elsewhere ? `is in the old manifests, but it ${where}${elsewhere}. ${nextStep}` : undefined;
  return !input.previous && namesakes.some((raw) => placementOf(raw, submissions, present) !== 'as-written')
    ? `${where}${elsewhere}, which Flux may make from it. Give the old manifests with --since or --previous.`
    : undefined;
}

function ofInstallation(change: Change, id: Submission): Unmatched {
  const edit = change.editOf(id);
  if (!edit?.after)
    return {
      id,
      type: 'unknown',
      cause: 'installs a controller, and is removed. That can take its CRDs, and all their objects, with it.',
    };
  if (mayBeUpgrade(edit, change.input.previous !== undefined)) return {id, type: 'upgrade'};
  return {id, type: edit.before && edit.differences.length === 0 ? 'unchanged' : 'unrelated'};
}
