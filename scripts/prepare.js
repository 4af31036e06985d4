// Builds on install. When npm installs from a Git URL it runs this without the build's tools, so those are fetched first.
import {execSync} from 'node:child_process';
import {existsSync} from 'node:fs';

if (!existsSync(new URL('../node_modules/esbuild', import.meta.url))) {
  execSync('npm ci --global=false --include=dev --ignore-scripts --prefix .', {stdio: 'inherit'});
}
await import('./build.js');
await import('./declarations.js');
