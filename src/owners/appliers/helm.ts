import {appliesServerSide, type ApplyRules, type Link, type Traced, type Way} from '../../model/applying.js';
import {type ApiKind, CONFIG_MAP, isSameKind, SECRET} from '../../model/kinds.js';
import type {TemplateMetadata} from '../../model/objects.js';
import type {Owner} from '../owner.js';
import {appliedClaim} from './applier.js';

export function helmReleaseOf({annotations}: TemplateMetadata): string | undefined {
  return annotations['meta.helm.sh/release-name'];
}

/** Helm 3 compares the old manifest with the new, and never with the live object. Upstream: `createPatch`. */
const HELM_3_UNDOING =
  'the values are then out of date. An ordinary upgrade leaves the count alone, but one with --force, or one that changes that value or any entry in the same list, puts it back';

const HELM_4_UNDOING =
  'the next helm upgrade fails with a conflict, unless the values have the same count. With --force-conflicts it puts the count back';

/** Controllers that install a chart as the release of their own name. */
const GIANT_SWARM_APP: ApiKind = {apiGroup: 'application.giantswarm.io', kind: 'App'};
const INSTALLERS: readonly ApiKind[] = [
  GIANT_SWARM_APP,
  {apiGroup: 'helm.cattle.io', kind: 'HelmChart'},
  {apiGroup: 'helm.cattle.io', kind: 'HelmChartConfig'},
  {apiGroup: 'helm.crossplane.io', kind: 'Release'},
];

/** A release that Helm 3 installed stays client-side under Helm 4. With no sign of either, they differ only where Helm 4 fails. */
export function helmWay(object: Traced, manager: string, mayConflict = false): Way {
  return appliesServerSide(object, manager)
    ? {merge: 'server-side', manager, mayConflict}
    : {merge: 'two-way', manager};
}

export const HELM_APPLY: ApplyRules = {
  holderOf: (object) => {
    const name = helmReleaseOf(object);
    if (name === undefined) return undefined;
    const namespace = object.annotations['meta.helm.sh/release-namespace'] ?? object.namespace;
    const isOnGiantSwarm = Object.keys(object.labels).some((key) => key.includes('giantswarm.io/'));
    const placeOf = (kind: ApiKind): string | undefined =>
      kind === GIANT_SWARM_APP && isOnGiantSwarm ? namespace : undefined;
    return {
      title: `Helm (release ${namespace}/${name})`,
      links: INSTALLERS.map((kind) => ({...kind, namespace: placeOf(kind), name, tie: 'may-delete'})),
    };
  },
  waysOf: (object) => [helmWay(object, 'helm', true)],
};

export function configurationIn(namespace: string): Omit<Link, 'tie'>[] {
  return [CONFIG_MAP, SECRET].map((kind) => ({...kind, namespace}));
}

export const helmOwner: Owner = {
  edits: {
    kinds: [
      {
        isFor: (kind) => INSTALLERS.some((one) => isSameKind(kind, one)),
        rules: [['nothing', 'spec.timeout', 'spec.kubeConfig']],
        applies: {whenDeleted: () => 'deletes', inputs: configurationIn},
      },
    ],
  },
  detect: (below) => {
    const {holder, field} = below;
    const release = helmReleaseOf(holder);
    const ownEntry =
      field?.object === holder ? field.provenance.objectManagers.find(({name}) => name === 'helm') : undefined;
    const eitherVersion = `under Helm 4 ${HELM_4_UNDOING}. Under Helm 3 ${HELM_3_UNDOING}`;
    return appliedClaim(below, {
      kind: 'Helm',
      name: release ?? 'helm',
      title: release ? `Helm (release ${release})` : 'Helm',
      source: 'in the values of the release',
      manager: /^helm$/,
      isTraced: release !== undefined,
      undoing: !ownEntry ? eitherVersion : ownEntry.applies ? HELM_4_UNDOING : HELM_3_UNDOING,
    });
  },
};
