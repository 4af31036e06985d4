import {existsSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from '@jest/globals';
import {FINDING_CODES, REASONS} from '../../src/plan/types.js';
import {PAGES, readPage, withFreshTranscripts} from '../support/manual.js';
import {ROOT} from '../support/sandbox.js';

// UPDATE_MANUAL=1 rewrites the transcripts. Read the difference before committing it.
test.each(PAGES)('%s shows what the plugin prints', async (page) => {
  const fresh = await withFreshTranscripts(page);
  if (process.env.UPDATE_MANUAL) writeFileSync(join(ROOT, page), fresh);
  expect(readPage(page)).toBe(fresh);
});

test('every link leads to a file', () => {
  const links = PAGES.flatMap((page) =>
    [...readPage(page).matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, path]) => join(ROOT, dirname(page), path)),
  );
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

test.each([
  ['docs/findings.md', FINDING_CODES],
  ['docs/json.md', REASONS],
])('%s has every code', (page, words) => {
  expect(words.filter((word) => !readPage(page).includes(`\`${word}\``))).toEqual([]);
});

test('every flag is in the manual', () => {
  const flags = Object.values(JSON.parse(readPage('oclif.manifest.json')).commands).flatMap(({flags}) =>
    Object.values(flags),
  );
  const manual = readPage('docs/commands.md');
  expect(
    flags
      .filter(({name, char}) => !manual.includes(`--${name}`) && !manual.includes(`\`-${char}`))
      .map(({name}) => name),
  ).toEqual([]);
});
