/** Flux applies objects through a Kustomization or a HelmRelease. */
import {decoderOf} from '../../model/decode/decoder.js';
import {decodeMetadata} from '../../model/decode/metadata.js';
import type {ObjectType} from '../../model/kinds.js';
import type {ApiObject, Identity, TemplateMetadata} from '../../model/objects.js';
import {valueAt} from '../../util/json.js';
import {leftAsItIs, type Owner} from '../owner.js';
import {appliedClaim} from './applier.js';

export const KUSTOMIZE = 'kustomize.toolkit.fluxcd.io';

export function settingOf({labels, annotations}: TemplateMetadata, key: string): string {
  return (annotations[`${KUSTOMIZE}/${key}`] ?? labels[`${KUSTOMIZE}/${key}`] ?? '').toLowerCase();
}

export function isLeftAlone(object: TemplateMetadata): boolean {
  return settingOf(object, 'reconcile') === 'disabled' || ['ignore', 'ifnotpresent'].includes(settingOf(object, 'ssa'));
}

/** Upstream: `apply` in kustomization_controller.go. */
export const fluxKustomizationOwner: Owner = {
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
      neverRun: "Flux's helm-controller",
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
