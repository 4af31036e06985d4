/** How kubectl, or a program that leaves only its field manager, applies a manifest. */

import {appliesServerSide, type ApplyRules, CLIENT_SIDE, serverSideWay, type Traced} from '../../model/applying.js';
import {LABEL} from '../../model/keys.js';
import {isSameKind} from '../../model/kinds.js';
import {CLUSTER} from '../../model/objects.js';

/** kubectl, and any other program that applies server-side. */
export const PLAIN_APPLY: ApplyRules = {
  holderOf: (object) => {
    const {kind, namespace, name, labels, hasLastApplied} = object;
    const applySet = labels['applyset.kubernetes.io/part-of'];
    if (applySet) return {title: `kubectl (ApplySet ${applySet})`, links: []};
    // Nothing says which objects were applied together, so those of one Cluster are taken to be.
    const isCluster = isSameKind(object, CLUSTER);
    const cluster = isCluster ? name : labels[LABEL.clusterName];
    const program = serverSideManagers(object)[0] ?? (hasLastApplied ? 'kubectl' : undefined);
    const set = cluster ? `Cluster ${namespace}/${cluster}` : `${kind} ${namespace}/${name}`;
    return program
      ? {title: `${program} (${set})`, links: [], isOftenAlone: !isCluster, keepsOrder: program === 'kubectl'}
      : undefined;
  },
  waysOf: (object) => {
    const ways = serverSideManagers(object).map(serverSideWay);
    const isClientSide =
      object.hasLastApplied && (ways.length === 0 || appliesServerSide(object, CLIENT_SIDE.manager) === false);
    return isClientSide ? [...ways, CLIENT_SIDE] : ways;
  },
};

function serverSideManagers({managers}: Traced): string[] {
  return managers
    .filter(({name, applies}) => applies && !/^(capi-|eks-a-controller$)/.test(name))
    .map(({name}) => name);
}
