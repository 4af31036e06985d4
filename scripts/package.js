// Builds the self-contained executables, archives them, and writes the krew manifest.
import {createHash} from 'node:crypto';
import {copyFileSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {parseArgs} from 'node:util';
import {dump} from 'js-yaml';
import {create} from 'tar';
import {ROOT} from './bundling.js';
import {BUN_VERSION, bundle, compile, executableName, HOST, PLATFORMS} from './executable.js';
import {noticesFor} from './notices.js';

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
    // The archive of such a platform is in --out already, and only goes into the manifest.
    prebuilt: {type: 'string', multiple: true, default: []},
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

async function pack(platform, bin, file, notices) {
  const folder = resolve(options.out, platform);
  mkdirSync(folder, {recursive: true});
  copyFileSync(compile(platform), join(folder, bin));
  copyFileSync(join(ROOT, 'LICENSE'), join(folder, 'LICENSE'));
  writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), notices);
  // No owners and no times, so that the same sources give the same checksum.
  await create({file, cwd: folder, gzip: true, portable: true, mtime: new Date('2026-01-01T00:00:00Z')}, [
    bin,
    'LICENSE',
    'THIRD-PARTY-NOTICES.txt',
  ]);
}

async function packageFor(platform, notices) {
  const bin = executableName(platform);
  const archive = `${name}-v${version}-${platform}.tar.gz`;
  const file = resolve(options.out, archive);
  if (!options.prebuilt.includes(platform)) await pack(platform, bin, file, notices);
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

const {metafile} = await bundle();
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
