import type {Inventory} from '../../model/inventory.js';
import type {Cluster} from '../../model/objects.js';
import type {KubeadmControlPlane} from './objects.js';
import type {KubeadmRules} from './rules.js';

/** What every rule of kubeadm's control plane may look at. */
export interface KubeadmWorld {
  readonly inventory: Inventory;
  readonly controlPlane: KubeadmControlPlane;
  readonly cluster: Cluster;
  readonly rules: KubeadmRules;
}
