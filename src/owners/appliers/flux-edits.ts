/** How Flux applies a manifest, and which edits of its own objects are harmless. */

import {
  appliesServerSide,
  type ApplyRules,
  type Holder,
  type KindRules,
  type Link,
  serverSideWay,
  type Traced,
} from '../../model/applying.js';
import {type ApiKind, isSameKind} from '../../model/kinds.js';
import {fieldsOf} from '../../model/manifest-change.js';
import {textAt, valueAt} from '../../util/json.js';
import type {OwnerEdits} from '../count-effects.js';
import {substitute} from './flux-substitution.js';
import {HELM_RELEASE, isLeftAlone, KUSTOMIZE, settingOf} from './flux.js';
import {configurationIn, helmWay} from './helm-edits.js';

const KUSTOMIZATION: ApiKind = {apiGroup: KUSTOMIZE, kind: 'Kustomization'};
const SOURCE = 'source.toolkit.fluxcd.io';

/** Each of Flux's two appliers labels an object with its own object's name and namespace. */
function holderIn(kind: ApiKind, manager: string, object: Traced): Holder | undefined {
  const [name, namespace = object.namespace] = ['name', 'namespace'].map(
    (key) => object.labels[`${kind.apiGroup}/${key}`],
  );
  if (name)
    return {
      title: `Flux (${kind.kind} ${namespace}/${name})`,
      links: [{apiGroup: kind.apiGroup, kind: kind.kind, namespace, name, tie: 'deletes'}],
    };
  return appliesServerSide(object, manager) === undefined ? undefined : {title: `Flux (${manager})`, links: []};
}

function inputsIn(namespace: string): Omit<Link, 'tie'>[] {
  const sources = ['GitRepository', 'OCIRepository', 'HelmRepository', 'HelmChart', 'Bucket'];
  return [...configurationIn(namespace), ...sources.map((kind) => ({apiGroup: SOURCE, kind}))];
}

export const FLUX_KUSTOMIZATION_APPLY: ApplyRules = {
  holderOf: (object) => holderIn(KUSTOMIZATION, 'kustomize-controller', object),
  waysOf: (object, wanted) => {
    const way = serverSideWay('kustomize-controller');
    if (isLeftAlone(wanted)) return [{...way, merge: 'none'}];
    const own = settingOf(wanted, 'ssa') === 'merge' ? {...way, takesOver: undefined} : way;
    // Someone may take the setting off the object at any time, and the commit then lands.
    return isLeftAlone(object) ? [own, {...way, merge: 'none'}] : [own];
  },
  keeps: (kustomization) => {
    if (!kustomization) return {cause: 'its Flux Kustomization was not read, and may not prune', isSure: false};
    return valueAt(kustomization, 'spec', 'prune') === false
      ? {cause: 'its Flux Kustomization does not prune', isSure: true}
      : undefined;
  },
  alters: ({kind}, {spec}) => {
    const mayMatch = (rule: unknown): boolean => {
      const target = textAt(rule, 'target', 'kind') ?? kind;
      return target === kind || /\W/.test(target);
    };
    const hasRule = ['patches', 'ignore', 'components'].some((key) => [valueAt(spec, key) ?? []].flat().some(mayMatch));
    return hasRule ? 'Its Flux Kustomization patches it or ignores a part of it, which is not modelled.' : undefined;
  },
  namespaceOf: (kustomization) => textAt(kustomization, 'spec', 'targetNamespace'),
  substitute,
};

const KUSTOMIZATION_RULES: KindRules = {
  isFor: (kind) => isSameKind(kind, KUSTOMIZATION),
  rules: [
    ['holds-back', 'spec.suspend'],
    [
      'nothing',
      ...fieldsOf(
        'spec',
        'interval retryInterval timeout wait healthChecks healthCheckExprs dependsOn serviceAccountName decryption prune deletionPolicy',
      ),
    ],
  ],
  applies: {
    // Upstream: `finalizerShouldDeleteResources`. A suspended one may be resumed before the commit lands.
    whenDeleted: ({spec}) => {
      const policy = textAt(spec, 'deletionPolicy') ?? 'MirrorPrune';
      if (policy === 'Orphan' || (policy === 'MirrorPrune' && valueAt(spec, 'prune') === false)) return 'orphans';
      return valueAt(spec, 'suspend') === true ? 'may-delete' : 'deletes';
    },
    inputs: inputsIn,
    folderOf: (raw) => textAt(raw, 'spec', 'path') ?? '.',
  },
};

const SOURCE_RULES: KindRules = {
  isFor: ({apiGroup}) => apiGroup === SOURCE,
  rules: [
    ['holds-back', 'spec.suspend'],
    [
      'nothing',
      ...fieldsOf('spec', 'interval timeout secretRef certSecretRef proxySecretRef serviceAccountName provider verify'),
    ],
  ],
};

export const FLUX_HELM_APPLY: ApplyRules = {
  holderOf: (object) => holderIn(HELM_RELEASE, 'helm-controller', object),
  waysOf: (object, _, release) => [
    helmWay(object, 'helm-controller'),
    ...(valueAt(release, 'spec', 'driftDetection', 'mode') === 'enabled' ? [serverSideWay('helm-controller')] : []),
  ],
  alters: (_, release) =>
    valueAt(release, 'spec', 'postRenderers')
      ? 'Its HelmRelease patches what the chart renders, which is not modelled.'
      : undefined,
};

const HELM_RELEASE_RULES: KindRules = {
  isFor: (kind) => isSameKind(kind, HELM_RELEASE),
  rules: [
    ['holds-back', 'spec.suspend'],
    [
      'nothing',
      ...fieldsOf(
        'spec',
        'interval timeout maxHistory dependsOn serviceAccountName persistentClient test install uninstall chart.spec.interval',
      ),
    ],
  ],
  applies: {
    whenDeleted: (raw) => (valueAt(raw, 'spec', 'suspend') === true ? 'may-delete' : 'deletes'),
    inputs: inputsIn,
  },
};

export const FLUX_KUSTOMIZATION_EDITS: OwnerEdits = {kinds: [KUSTOMIZATION_RULES, SOURCE_RULES]};

export const FLUX_HELM_EDITS: OwnerEdits = {
  groupNamespaces: (object, manifest) =>
    isSameKind(object, HELM_RELEASE) ? [textAt(manifest, 'spec', 'targetNamespace') ?? object.namespace] : undefined,
  kinds: [HELM_RELEASE_RULES],
};
