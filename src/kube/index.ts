export {Client} from './client.js';
export {resolveConnection} from './connect/connection.js';
export {ClusterReader} from './read/cluster-reader.js';
export {Mirror} from './watch/mirror.js';
export {loadKubeconfig} from './connect/kubeconfig.js';
export {readKinds, readNamespaces} from './read/names.js';
export {liveFeed} from './workload/feed.js';
export {readRecords} from './read/records.js';
export {planOverCluster} from './change/over-cluster.js';
