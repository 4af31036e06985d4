/** Flux applies objects through a Kustomization or a HelmRelease. */
import {
  appliesServerSide,
  type ApplyRules,
  type Holder,
  type KindRules,
  type Link,
  serverSideWay,
  type Traced,
} from '../../model/applying.js';
import {decoderOf} from '../../model/decode/decoder.js';
import {decodeMetadata} from '../../model/decode/metadata.js';
import {type ApiKind, isSameKind, type ObjectType} from '../../model/kinds.js';
import {fieldsOf} from '../../model/manifest-change.js';
import type {ApiObject, Identity, TemplateMetadata} from '../../model/objects.js';
import {textAt, valueAt} from '../../util/json.js';
import {leftAsItIs, type Owner} from '../owner.js';
import {appliedClaim} from './applier.js';
import {substitute} from './flux-substitution.js';
import {configurationIn, helmWay} from './helm.js';

const KUSTOMIZE = 'kustomize.toolkit.fluxcd.io';

const KUSTOMIZATION: ApiKind = {apiGroup: KUSTOMIZE, kind: 'Kustomization'};
const SOURCE = 'source.toolkit.fluxcd.io';

function settingOf({labels, annotations}: TemplateMetadata, key: string): string {
  return (annotations[`${KUSTOMIZE}/${key}`] ?? labels[`${KUSTOMIZE}/${key}`] ?? '').toLowerCase();
}

function isLeftAlone(object: TemplateMetadata): boolean {
  return settingOf(object, 'reconcile') === 'disabled' || ['ignore', 'ifnotpresent'].includes(settingOf(object, 'ssa'));
}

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
  keeps: (kustomization) =>
    valueAt(kustomization, 'spec', 'prune') === false
      ? {cause: 'its Flux Kustomization does not prune', isSure: true}
      : undefined,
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

/** Upstream: `apply` in kustomization_controller.go. */
export const fluxKustomizationOwner: Owner = {
  edits: {kinds: [KUSTOMIZATION_RULES, SOURCE_RULES]},
  detect: (below) => {
    const {labels} = below.holder;
    const name = labels[`${KUSTOMIZE}/name`];
    const claim = appliedClaim(below, {
      kind: 'Flux',
      name: 'kustomize-controller',
      title: name ? `Flux (Kustomization ${labels[`${KUSTOMIZE}/namespace`] ?? ''}/${name})` : 'Flux',
      source: 'in Git',
      manager: /^kustomize-controller$/,
      isTraced: name !== undefined,
      undoing:
        'Flux puts the count back at its next interval, unless the Kustomization is suspended or ignores that field',
    });

    // Its old entry in managedFields must not pass for another applier's, so the search ends here.
    return claim && isLeftAlone(below.holder) ? leftAsItIs(below) : claim;
  },
};

export interface HelmRelease extends ApiObject {
  readonly correctsDrift: boolean;
}

const HELM = 'helm.toolkit.fluxcd.io';
export const HELM_RELEASE: ObjectType<HelmRelease> = {apiGroup: HELM, kind: 'HelmRelease', plural: 'helmreleases'};

const AT_INTERVAL = 'Flux puts the count back at its next interval';
const AT_UPGRADE = 'lasts until an upgrade of the release sets the count again';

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

export const fluxHelmReleaseOwner: Owner = {
  decoders: [
    decoderOf(HELM_RELEASE, (raw, apiVersion) => ({
      type: HELM_RELEASE,
      apiVersion,
      ...decodeMetadata(raw),
      correctsDrift:
        valueAt(raw, 'spec', 'driftDetection', 'mode') === 'enabled' && valueAt(raw, 'spec', 'suspend') !== true,
    })),
  ],
  edits: {
    groupNamespaces: (object, manifest) =>
      isSameKind(object, HELM_RELEASE) ? [textAt(manifest, 'spec', 'targetNamespace') ?? object.namespace] : undefined,
    kinds: [HELM_RELEASE_RULES],
  },
  reads: (holder) => {
    const place = helmReleasePlace(holder);
    return place ? [{type: HELM_RELEASE, filter: place}] : [];
  },
  detect: (below, snapshot) => {
    const place = helmReleasePlace(below.holder);
    const release = place && snapshot.get(HELM_RELEASE, place.namespace, place.name);
    const unknown = `${AT_INTERVAL} if the HelmRelease detects drift. Otherwise the write ${AT_UPGRADE}`;
    const claim = appliedClaim(below, {
      kind: 'Flux',
      name: 'helm-controller',
      title: place ? `Flux (HelmRelease ${place.namespace}/${place.name})` : 'Flux',
      source: 'in the values of the HelmRelease',
      manager: /^helm-controller$/,
      isTraced: place !== undefined,
      undoing: !release
        ? unknown
        : release.correctsDrift
          ? `${AT_INTERVAL}, unless a rule ignores that field`
          : AT_UPGRADE,
    });
    // A chart can hold its own HelmRelease.
    return claim && {...claim, holder: release === below.holder ? undefined : release};
  },
};

export function helmReleasePlace({labels, namespace}: ApiObject): Identity | undefined {
  const name = labels[`${HELM}/name`];
  return name ? {namespace: labels[`${HELM}/namespace`] ?? namespace, name} : undefined;
}
