/** Finds the objects from which a path leads to a group, and judges the edits of those that no module asks for. */

import {controllerNamedBy} from '../controllers/registry.js';
import {type Link, type Tie, TIES} from '../model/applying.js';
import {
  type ApiKind,
  CRD,
  isOfClusterApi,
  isSameKind,
  isTemplateKind,
  kindId,
  NAMESPACE,
  SECRET,
} from '../model/kinds.js';
import {
  consequenceOf,
  describeEdited,
  type Edit,
  type Effect,
  effectsOfDependency,
  keyOf,
  type ObjectId,
  pruningGuardOf,
  removalEffect,
} from '../model/manifest-change.js';
import {type ApiObject, CLUSTER, isA} from '../model/objects.js';
import {referencesIn} from '../model/references.js';
import {kindRulesOf} from '../owners/judges.js';
import {groupBy, remember} from '../util/collections.js';
import {type JsonObject, textAt, valueAt, without} from '../util/json.js';
import {Change} from './change.js';
import {appliersOf, appliesFolderOf} from './holders.js';
import {isContainer, isMachineKind, isPlatformKind, isUnchanged, type Submission} from './submissions.js';

/** An object on the path to a group. `tie` is what its removal does to that group. */
export interface PathStep extends Pick<Link, 'tie' | 'doubt'> {
  readonly id: ObjectId;
}

export class Paths {
  private readonly steps = new Map<string, readonly PathStep[]>();
  private readonly crds: ReadonlyMap<string, readonly Submission[]>;
  private readonly appliers: readonly Submission[];

  constructor(private readonly change: Change) {
    this.crds = groupBy(change.matching(CRD), ({manifest, previous}) => kindId(kindDefinedBy(manifest ?? previous)));
    this.appliers = change.submissions.filter((one) => kindRulesOf(one)?.applies?.folderOf && !isUnchanged(one));
  }

  /** These objects and all above them, by key, each with the strongest tie that any path gives it. */
  from(starts: readonly PathStep[]): Map<string, PathStep> {
    const reached = new Map<string, PathStep>();
    const strength = ({tie, doubt}: PathStep): number => -TIES.indexOf(tie) * 2 - Number(doubt !== undefined);
    const queue = [...starts];
    for (const step of queue) {
      const key = keyOf(step.id);
      const known = reached.get(key);
      if (known && strength(known) >= strength(step)) continue;
      reached.set(key, step);
      for (const next of remember(this.steps, key, () => this.stepsAbove(step.id))) {
        const tie = next.tie === 'feeds' ? next.tie : weaker(step.tie, next.tie);
        queue.push({id: next.id, tie, doubt: step.doubt ?? next.doubt});
      }
    }
    return reached;
  }

  private stepsAbove(id: ObjectId): PathStep[] {
    if (isSameKind(id, CRD)) return [];
    const {change} = this;
    const decoded = change.snapshot.get(id, id.namespace, id.name);
    const isModelled = controllerNamedBy(id) !== undefined || isSameKind(id, CLUSTER) || isMachineKind(id);
    const hasReferences = !isModelled && !isTemplateKind(id) && (id.apiGroup !== '' || isContainer(id));
    const raw = hasReferences ? (change.before(id) ?? change.submissionOf(id)?.manifest) : undefined;
    const isUnread = hasReferences && !change.present.peek(id) && !change.present.isKnownAbsent(id);
    const object = change.traced(id);
    const weaken = (link: Link): Link =>
      pruningGuardOf(object) ? {...link, tie: weaker(link.tie, 'may-delete')} : link;
    const links = [
      ...(id.namespace ? [{...NAMESPACE, namespace: '', name: id.namespace, tie: 'deletes'} as const] : []),
      ...appliersOf(object).flatMap(({holder}) => holder.links.map(weaken)),
      // The provider's objects and templates can be owned by several Clusters, which they do not tie together.
      ...(isModelled || !isOfClusterApi(id) ? ownerLinks(id, decoded?.owners ?? ownersIn(raw)) : []),
      ...referenceLinks(id, raw, decoded),
      ...(isUnread && !raw ? possibleInputs(id) : []),
    ];
    return [
      ...links.flatMap((link) => change.targetsOf(link).map((target) => this.stepTo(target, link))),
      ...(this.crds.get(kindId(id)) ?? []).map((crd) => ({id: crd, tie: 'deletes'}) as const),
      ...(isUnread && (isPlatformKind(id) || kindRulesOf(id)?.applies) ? this.possibleAppliers(id) : []),
    ];
  }

  private stepTo(id: ObjectId, {tie, doubt}: Pick<Link, 'tie' | 'doubt'>): PathStep {
    const applies = tie === 'feeds' ? undefined : kindRulesOf(id)?.applies;
    const raw = applies && this.change.before(id);
    return {id, tie: applies ? weaker(tie, raw ? applies.whenDeleted(raw) : 'may-delete') : tie, doubt};
  }

  /** Only the object itself shows who applies it. Its file says something, and without either any that goes may take it along. */
  private possibleAppliers(id: ObjectId): PathStep[] {
    const own = this.change.submissionOf(id);
    const mayApply = (applier: Submission): boolean => {
      const settings = applier.previous ?? applier.manifest;
      return own ? settings !== undefined && appliesFolderOf(settings, own) : applier.manifest === undefined;
    };
    const doubt = own ? undefined : `${describeEdited(id)} was not read, so it may come from there.`;
    return this.appliers.filter(mayApply).map((applier) => this.stepTo(applier, {tie: 'may-delete', doubt}));
  }
}

function weaker(a: Tie, b: Tie): Tie {
  return TIES.indexOf(a) > TIES.indexOf(b) ? a : b;
}

export function kindDefinedBy(crd: JsonObject | undefined): ApiKind {
  return {apiGroup: textAt(crd, 'spec', 'group') ?? '', kind: textAt(crd, 'spec', 'names', 'kind') ?? ''};
}

function ownersIn(raw: JsonObject | undefined): Omit<Link, 'tie'>[] {
  return referencesIn(valueAt(raw, 'metadata', 'ownerReferences'));
}

/** The garbage collector waits until every owner is gone. */
function ownerLinks({namespace}: ObjectId, owners: readonly Omit<Link, 'tie'>[]): Link[] {
  return owners.map(({apiGroup, kind, name}) => ({
    apiGroup,
    kind,
    namespace,
    name,
    tie: owners.length > 1 ? 'may-delete' : 'deletes',
  }));
}

/** These make the Secret of their own name. */
const SECRET_MAKERS = ['SealedSecret', 'ExternalSecret', 'SopsSecret'];

function referenceLinks(id: ObjectId, raw: JsonObject | undefined, decoded: ApiObject | undefined): Link[] {
  const rules = kindRulesOf(id)?.rules ?? [];
  const isSkipped = (field: string): boolean =>
    /^(metadata|status)$/.test(field) || ['nothing', 'elsewhere'].includes(consequenceOf(field, rules));
  const references = [
    ...referencesIn(without(raw, 'kind'), isSkipped),
    ...(decoded && isA(decoded, CLUSTER) && decoded.infrastructureRef ? [decoded.infrastructureRef] : []),
    ...(isSameKind(id, SECRET) ? SECRET_MAKERS.map((kind) => ({kind, name: id.name})) : []),
  ];
  return references.map((one: Omit<Link, 'tie'>) => ({...one, namespace: one.namespace ?? id.namespace, tie: 'feeds'}));
}

function possibleInputs(id: ObjectId): Link[] {
  const doubt = `${describeEdited(id)} was not read, so it may be made from that.`;
  return (kindRulesOf(id)?.applies?.inputs?.(id.namespace) ?? []).map((link) => ({...link, tie: 'feeds', doubt}));
}

export function effectsOfStep({tie, doubt}: PathStep, edit: Edit): Effect[] {
  if (isUnchanged(edit) || (edit.after && isContainer(edit))) return [];
  const effects = (): Effect[] => {
    if (edit.after || tie === 'feeds') return effectsOfDependency(edit, kindRulesOf(edit)?.rules);
    if (tie === 'orphans')
      return [removalEffect({...edit, keeping: {cause: 'what it applied stays in the cluster', isSure: true}})];
    const keeping =
      tie === 'deletes' ? undefined : {cause: doubt?.slice(0, -1) ?? 'what it holds may stay', isSure: false};
    return [removalEffect({...edit, keeping: edit.keeping ?? keeping})];
  };
  return effects().flatMap((effect) => {
    if (effect.type === 'nothing') return [];
    return effect.type === 'unknown' && doubt ? {...effect, cause: `${effect.cause} ${doubt}`} : effect;
  });
}
