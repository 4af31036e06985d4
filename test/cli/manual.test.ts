import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from '@jest/globals';
import {split} from 'shlex';
import {FINDING_CODES} from '../../src/model/findings.js';
import {commandsShownIn, PAGES, readPage, withFreshTranscripts} from '../support/manual.js';
import {ROOT, Sandbox} from '../support/sandbox.js';

const SHOWING_OUTPUT = PAGES.filter((page) => readPage(page).includes('```console'));

test('the pages that show output are found, and every command in them is one that is run', () => {
  expect(SHOWING_OUTPUT).toEqual(expect.arrayContaining(['README.md', 'docs/diff.md', 'docs/rules.md']));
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

test('the page of findings has every code', () => {
  expect(FINDING_CODES.filter((code) => !readPage('docs/findings.md').includes(`\`${code}\``))).toEqual([]);
});

test('every link to a section leads to a heading', () => {
  const anchorsIn = (path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...PAGES, 'CHANGELOG.md'].flatMap((page) =>
    [...readPage(page).matchAll(/\]\((?!https:)([^)#]*)#([^)]+)/g)]
      .filter(
        ([, path, anchor]) => !anchorsIn(path ? join(ROOT, dirname(page), path) : join(ROOT, page)).includes(anchor),
      )
      .map(([link]) => `${page} ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the manual has at most 13,000 words', () => {
  expect(PAGES.flatMap((page) => readPage(page).split(/\s+/)).length).toBeLessThanOrEqual(13_000);
});
