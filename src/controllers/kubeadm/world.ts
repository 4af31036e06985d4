import type {Cluster} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import type {KubeadmControlPlane} from './objects.js';
import type {KubeadmRules} from './rules.js';

/** What every rule of kubeadm's control plane may look at. */
export interface KubeadmWorld {
  readonly snapshot: Snapshot;
  readonly controlPlane: KubeadmControlPlane;
  readonly cluster: Cluster;
  readonly rules: KubeadmRules;
}
