/** What only a live cluster needs. It is loaded on demand, as TLS and the client are of no use for a dump. */
export {Client} from '../kube/client.js';
export {resolveConnection} from '../kube/connect/connection.js';
export {ClusterReader} from '../read/cluster/cluster-reader.js';
export {Mirror} from '../read/cluster/mirror.js';
export {loadKubeconfig} from '../kube/connect/kubeconfig.js';
export {readKinds, readNamespaces} from '../read/cluster/listings.js';
export {readDeletionEvidence} from '../read/cluster/deletions.js';
