/** How Helm applies a manifest, and which edits of a chart's object are harmless. */

import {appliesServerSide, type ApplyRules, type Link, type Traced, type Way} from '../../model/applying.js';
import {type ApiKind, CONFIG_MAP, isSameKind, SECRET} from '../../model/kinds.js';
import type {OwnerEdits} from '../count-effects.js';
import {helmReleaseOf} from './helm.js';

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

export function configurationIn(namespace: string): Omit<Link, 'tie'>[] {
  return [CONFIG_MAP, SECRET].map((kind) => ({...kind, namespace}));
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

export const HELM_EDITS: OwnerEdits = {
  kinds: [
    {
      isFor: (kind) => INSTALLERS.some((one) => isSameKind(kind, one)),
      rules: [['nothing', 'spec.timeout', 'spec.kubeConfig']],
      applies: {whenDeleted: () => 'deletes', inputs: configurationIn},
    },
  ],
};
