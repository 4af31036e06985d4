export {Client} from './client.js';
export {resolveConnection} from './connect/connection.js';
export {ClusterReader} from './read/read-snapshot.js';
export {Mirror} from './watch/mirror.js';
