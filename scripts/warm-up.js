// Runs the quick bundle on the example, then saves the code that V8 compiled on the way. It contacts nothing.
import loader from '../bin/load.js';

const {main, saveCache} = loader;
const EXAMPLE = ['-f', 'examples/fleet.yaml'];

await main(['explain', 'md/prod-batch', ...EXAMPLE]);
await main(['explain', '-o', 'json', ...EXAMPLE]);
// Loads the Kubernetes client, and stops at the kubeconfig.
await main(['explain', '--kubeconfig', 'examples']);

saveCache();
process.exitCode = 0;
