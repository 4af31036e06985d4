import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {ROOT} from './bundling.js';

/** The licences of the packages that ended up in a bundle, from esbuild's metafile. */
export function noticesFor({inputs}) {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].map((folder) => {
    const read = (file) => readFileSync(join(ROOT, folder, file), 'utf8');
    const {name, version, license, author} = JSON.parse(read('package.json'));
    const texts = readdirSync(join(ROOT, folder))
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map(read);
    const fallback = `By ${author?.name ?? author ?? 'its authors'}. The package ships no licence text.`;
    return `${name} ${version} (${license})\n\n${texts.join('\n').trim() || fallback}\n`;
  });
  return ['This program includes the following software.\n', ...[...new Set(notices)].sort()].join(
    `\n${'-'.repeat(80)}\n`,
  );
}
