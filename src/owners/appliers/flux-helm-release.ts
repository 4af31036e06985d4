import {decoderOf} from '../../decode/decoder.js';
import {decodeMetadata} from '../../decode/metadata.js';
import {effectsOfDependency, removalEffect} from '../../model/edits.js';
import {isSameKind, type ObjectType} from '../../model/kinds.js';
import type {ApiObject, Identity} from '../../model/objects.js';
import {textAt, valueAt} from '../../util/json.js';
import type {Owner} from '../owner.js';
import {appliedClaim} from './applier.js';

export interface HelmRelease extends ApiObject {
  readonly correctsDrift: boolean;
}

const PREFIX = 'helm.toolkit.fluxcd.io';
export const HELM_RELEASE: ObjectType<HelmRelease> = {apiGroup: PREFIX, kind: 'HelmRelease', plural: 'helmreleases'};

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
  edits: {
    groupNamespaces: (object, manifest) =>
      isSameKind(object, HELM_RELEASE) ? [textAt(manifest, 'spec', 'targetNamespace') ?? object.namespace] : undefined,
    effectsOn: ({group, proposal}) => {
      const place = helmReleasePlace(group) ?? helmReleasePlace(proposal.snapshot.clusterOf(group) ?? group);
      const edit = place && proposal.editOf(HELM_RELEASE, place.namespace, place.name);
      return edit && !edit.after ? [removalEffect(edit)] : effectsOfDependency(edit);
    },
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
  const name = labels[`${PREFIX}/name`];
  return name ? {namespace: labels[`${PREFIX}/namespace`] ?? namespace, name} : undefined;
}
