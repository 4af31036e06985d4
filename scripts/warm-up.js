// Runs the quick bundle on the example, then saves the code that V8 compiled on the way. It contacts nothing.
import {writeFileSync} from 'node:fs';
import {CACHE, compile, evaluate} from '../bin/load.js';

const script = compile();
const {main} = evaluate(script);
const EXAMPLE = ['-f', 'examples/fleet.yaml'];

await main(['explain', 'md/prod-batch', ...EXAMPLE]);
await main(['explain', '-o', 'json', ...EXAMPLE]);
// Loads the Kubernetes client, and stops at the kubeconfig.
await main(['explain', '--kubeconfig', 'examples']);

writeFileSync(CACHE, script.createCachedData());
process.exitCode = 0;
