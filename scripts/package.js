// Builds the self-contained executables, archives them, and writes the krew manifest.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {parseArgs} from 'node:util';
import {build} from 'esbuild';
import {dump} from 'js-yaml';
import {create, extract} from 'tar';
import {FULL_BUNDLE_OPTIONS, ROOT} from './bundling.js';
import {noticesFor} from './notices.js';

const BUN_VERSION = '1.5.0';
const WORK = join(ROOT, '.cache/package');

/** By krew's names. */
const PLATFORMS = {
  'linux-amd64': {runtime: 'linux-x64', target: 'linux-x64'},
  'linux-arm64': {runtime: 'linux-aarch64', target: 'linux-arm64'},
  'darwin-amd64': {runtime: 'darwin-x64', target: 'darwin-x64'},
  'darwin-arm64': {runtime: 'darwin-aarch64', target: 'darwin-arm64'},
  'windows-amd64': {runtime: 'windows-x64', target: 'windows-x64', extension: '.exe'},
};
const HOST = `${process.platform.replace('win32', 'windows')}-${process.arch.replace('x64', 'amd64')}`;

const RUNTIME_NOTICE = `
${'-'.repeat(80)}
Bun ${BUN_VERSION} (MIT)

The executable embeds the Bun runtime, which links JavaScriptCore and WebKit (LGPL-2) and other libraries statically. Their
licences, sources and the way to relink are in LICENSE.md at https://github.com/oven-sh/bun.
`;

const {values: options} = parseArgs({
  options: {
    'base-url': {type: 'string', default: ''},
    platform: {type: 'string', multiple: true, default: Object.keys(PLATFORMS)},
    out: {type: 'string', default: join(ROOT, 'release')},
    manifest: {type: 'string', default: join(ROOT, 'krew-manifest.yaml')},
  },
});
const {name, version, description} = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const platforms = options.platform.map((platform) => (platform === 'host' ? HOST : platform));
const unknown = platforms.find((platform) => !Object.hasOwn(PLATFORMS, platform));
if (unknown || !/^(https?:\/\/.+)?$/.test(options['base-url'])) {
  console.error(
    unknown
      ? `--platform is one of host, ${Object.keys(PLATFORMS).join(', ')}.`
      : '--base-url is an http or https URL.',
  );
  process.exit(2);
}

/** Bun's makers publish each runtime on npm. It is fetched only here, so that npm ci stays light. */
function runtimeOf(platform) {
  const {runtime, extension = ''} = PLATFORMS[platform];
  const folder = join(WORK, `bun-${runtime}-${BUN_VERSION}`);
  const path = join(folder, 'package/bin', `bun${extension}`);
  if (existsSync(join(folder, 'complete'))) return path;
  mkdirSync(folder, {recursive: true});
  const packed = execFileSync('npm', ['pack', '--silent', `@oven/bun-${runtime}@${BUN_VERSION}`], {
    cwd: folder,
    encoding: 'utf8',
  });
  extract({file: join(folder, packed.trim()), cwd: folder, sync: true});
  rmSync(join(folder, packed.trim()));
  chmodSync(path, 0o755);
  writeFileSync(join(folder, 'complete'), '');
  return path;
}

/** Compiling leaves Bun's own signature in place, where it no longer matches. Only a Mac has the tool to replace it. */
function sign(path) {
  if (process.platform === 'darwin') execFileSync('codesign', ['--force', '--sign', '-', path], {stdio: 'inherit'});
  else console.warn(`${path} has to be signed on a Mac before it is used: see docs/install.md.`);
}

async function packageFor(platform, notices) {
  const {target, extension = ''} = PLATFORMS[platform];
  const [bin, folder] = [`kubectl-capi_scaledown${extension}`, resolve(options.out, platform)];
  mkdirSync(folder, {recursive: true});
  const flags = [
    '--compile',
    '--bytecode',
    '--format=esm',
    `--target=bun-${target}`,
    `--compile-executable-path=${runtimeOf(platform)}`,
    // Collects garbage sooner: a fifth less memory on a large fleet, for little CPU.
    '--compile-exec-argv=--smol',
    // Without these, a process that holds cluster credentials would read .env and run scripts from the current folder.
    '--no-compile-autoload-dotenv',
    '--no-compile-autoload-bunfig',
  ];
  execFileSync(runtimeOf(HOST), ['build', ...flags, 'bundle.js', '--outfile', join(folder, bin)], {
    cwd: WORK,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  if (platform.startsWith('darwin')) sign(join(folder, bin));
  copyFileSync(join(ROOT, 'LICENSE'), join(folder, 'LICENSE'));
  writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), notices);

  const archive = `${name}-v${version}-${platform}.tar.gz`;
  const file = resolve(options.out, archive);
  // No owners and no times, so that the same sources give the same checksum.
  await create({file, cwd: folder, gzip: true, portable: true, mtime: new Date('2026-01-01T00:00:00Z')}, [
    bin,
    'LICENSE',
    'THIRD-PARTY-NOTICES.txt',
  ]);
  console.log(archive);
  const [os, arch] = platform.split('-');
  const uri = options['base-url'] ? `${options['base-url'].replace(/\/$/, '')}/${archive}` : archive;
  return {
    selector: {matchLabels: {os, arch}},
    uri,
    sha256: createHash('sha256').update(readFileSync(file)).digest('hex'),
    bin,
  };
}

// Bun gets this bundle, never the sources: its own bundler swaps in libraries that ignore proxy-url.
const {metafile} = await build({
  ...FULL_BUNDLE_OPTIONS,
  entryPoints: ['src/executable.ts'],
  outfile: join(WORK, 'bundle.js'),
});
const notices = noticesFor(metafile) + RUNTIME_NOTICE;
const entries = [];
for (const platform of platforms) entries.push(await packageFor(platform, notices));

const manifest = {
  apiVersion: 'krew.googlecontainertools.github.com/v1alpha2',
  kind: 'Plugin',
  metadata: {name: 'capi-scaledown'},
  spec: {
    version: `v${version}`,
    shortDescription: 'Predict and steer Cluster API scale-downs',
    description: `${description}.\nIt marks the ones you choose, and removes exactly those or refuses.\n`,
    caveats: 'For Tab completion, run: kubectl capi-scaledown completion\n',
    platforms: entries,
  },
};
writeFileSync(options.manifest, `# Written by npm run package.\n${dump(manifest, {lineWidth: -1})}`);
