import type {KubeadmControlPlane} from './objects.js';

/**
 * Why a count is not allowed. The scale subresource and the topology do not check all of these, so a client must.
 * Upstream: `validateKubeadmControlPlaneSpec` in the webhook.
 */
export function whyInvalid({hasExternalEtcd, maxSurge}: KubeadmControlPlane, replicas: number): string | undefined {
  if (replicas === 0) return 'a control plane needs at least one Machine';
  if (!hasExternalEtcd && replicas % 2 === 0) return 'stacked etcd needs an odd number of members';
  return maxSurge === 0 && replicas < 3 ? 'with maxSurge 0 it needs at least 3 Machines' : undefined;
}

/** The next smaller size, or the same one at the smallest. */
export function nextSmallerCount({hasExternalEtcd, replicas}: KubeadmControlPlane): number {
  const smaller = hasExternalEtcd || replicas % 2 === 0 ? replicas - 1 : replicas - 2;
  return Math.max(smaller, 1);
}
