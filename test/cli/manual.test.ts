import {existsSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from '@jest/globals';
import {split} from 'shlex';
import {REASONS} from '../../src/model/fates.js';
import {FINDING_CODES} from '../../src/model/findings.js';
import {commandsShownIn, PAGES, readPage, withFreshTranscripts} from '../support/manual.js';
import {ROOT, Sandbox} from '../support/sandbox.js';

const SHOWING_OUTPUT = PAGES.filter((page) => readPage(page).includes('```console'));

test('the pages that show output are found, and every command in them is one that is run', () => {
  expect(SHOWING_OUTPUT).toEqual(expect.arrayContaining(['README.md', 'docs/commands.md', 'docs/rules.md']));
  const prompts = PAGES.flatMap((page) => readPage(page).match(/^\$ .*/gm) ?? []);
  expect(SHOWING_OUTPUT.flatMap(commandsShownIn)).toEqual(prompts);
});

const exampleCommands = PAGES.flatMap((page) =>
  [...readPage(page).matchAll(/^kubectl capi-scaledown ([^#\n]+)/gm)].map(([, words]) => words.trim()),
);

// With no kubeconfig and no such file, a command that is well formed gets as far as looking for one.
test.each([...new Set(exampleCommands)].filter((words) => !words.startsWith('completion')))(
  'the example "%s" is well formed',
  async (words) => {
    expect((await new Sandbox().run(split(words))).stderr).toMatch(
      /^(error: (No context is selected|Cannot read \S+: no such file|\S+ is not (a folder|in a Git repository))|$)/,
    );
  },
);

// UPDATE_MANUAL=1 rewrites the transcripts. Read the difference before committing it.
test.each(SHOWING_OUTPUT)('%s shows what the plugin prints', async (page) => {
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
