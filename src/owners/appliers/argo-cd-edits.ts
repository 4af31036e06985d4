/** How Argo CD applies a manifest, and which edits of its own objects are harmless. */

import {appliesServerSide, type ApplyRules, type KindRules, serverSideWay, type Way} from '../../model/applying.js';
import {type ApiKind, isSameKind} from '../../model/kinds.js';
import {fieldsOf} from '../../model/manifest-change.js';
import {hasAnnotation} from '../../model/objects.js';
import {type JsonObject, textAt, valueAt} from '../../util/json.js';
import type {OwnerEdits} from '../count-effects.js';
import {applicationOf, CONTROLLER, MANAGER} from './argo-cd.js';

const APPLICATION: ApiKind = {apiGroup: 'argoproj.io', kind: 'Application'};
const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

function syncOptionsOf(application: JsonObject | undefined): unknown[] {
  return [valueAt(application, 'spec', 'syncPolicy', 'syncOptions') ?? []].flat();
}

/** Upstream: `applyObject` in gitops-engine's sync_context.go. */
export const ARGO_CD_APPLY: ApplyRules = {
  holderOf: (object) => {
    const hasWritten = object.managers.some(({name}) => MANAGER.test(name));
    const application =
      applicationOf(object, object) ?? (hasWritten ? object.labels['app.kubernetes.io/instance'] : undefined);
    if (application === undefined)
      return hasWritten || hasAnnotation(object, SYNC_OPTIONS)
        ? {title: 'Argo CD', links: [], isOftenAlone: true}
        : undefined;
    // One outside Argo CD's own namespace is called NAMESPACE_NAME.
    const [name, namespace] = application.split('_').reverse();
    const removal = {tie: object.hasOwners ? 'may-delete' : 'deletes'} as const;
    return {title: `Argo CD (Application ${application})`, links: [{...APPLICATION, namespace, name, ...removal}]};
  },
  waysOf: (object, wanted, application) => {
    const own = (wanted.annotations[SYNC_OPTIONS] ?? '').split(',').map((option) => option.trim());
    const isOn = (option: string): boolean =>
      [...own, ...syncOptionsOf(application)].includes(`${option}=true`) && !own.includes(`${option}=false`);
    const way = (merge: Way['merge']): Way =>
      merge === 'server-side' ? serverSideWay(CONTROLLER) : {merge, manager: CONTROLLER};
    if (isOn('Replace')) return [way(isOn('Force') ? 'recreate' : 'replace')];
    if (isOn('ServerSideApply')) return [way('server-side')];
    if (application) return [way('client-side')];
    // The options of the Application are not known, but each leaves its own trace.
    const isServerSide = appliesServerSide(object, CONTROLLER);
    if (isServerSide) return [way('server-side')];
    if (object.hasLastApplied) return [way('client-side')];
    return isServerSide === false ? [way('replace')] : [way('server-side'), way('replace')];
  },
  keeps: (application, {hasOwners}) => {
    // Upstream: `GetManagedLiveObjs`. A group in a Cluster always has one. Only one release was run, so this is not sure.
    if (hasOwners) return {cause: 'Argo CD v3.5 leaves an object that has an owner', isSure: false};
    return valueAt(application, 'spec', 'syncPolicy', 'automated', 'prune') === true
      ? undefined
      : {cause: 'Argo CD deletes that only when it syncs with pruning', isSure: false};
  },
  alters: ({kind}, application) => {
    const ignored = [valueAt(application, 'spec', 'ignoreDifferences') ?? []].flat();
    const isIgnored = ignored.some((rule) => [kind, '*'].includes(textAt(rule, 'kind') ?? ''));
    return isIgnored && syncOptionsOf(application).includes('RespectIgnoreDifferences=true')
      ? 'Its Application tells Argo CD to leave some fields alone.'
      : undefined;
  },
};

const APPLICATION_RULES: KindRules = {
  isFor: (kind) => isSameKind(kind, APPLICATION),
  rules: [['nothing', ...fieldsOf('spec', 'info project revisionHistoryLimit syncPolicy.retry')]],
  applies: {
    whenDeleted: (raw) =>
      [valueAt(raw, 'metadata', 'finalizers')]
        .flat()
        .some((one) => String(one).startsWith('resources-finalizer.argocd.argoproj.io'))
        ? 'deletes'
        : 'orphans',
    inputs: () => [{apiGroup: APPLICATION.apiGroup, kind: 'ApplicationSet'}],
    folderOf: (raw) => textAt(raw, 'spec', 'source', 'path'),
  },
};

const APPLICATION_SET_RULES: KindRules = {
  isFor: ({apiGroup, kind}) => apiGroup === APPLICATION.apiGroup && kind === 'ApplicationSet',
  rules: [],
  applies: {whenDeleted: () => 'deletes'},
};

export const ARGO_CD_EDITS: OwnerEdits = {kinds: [APPLICATION_RULES, APPLICATION_SET_RULES]};
