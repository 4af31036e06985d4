import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {ROOT, Sandbox} from './sandbox.js';

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export const readPage = (page) => readFileSync(join(ROOT, page), 'utf8');

const TRANSCRIPT = /(<!-- on the example fleet -->\n)?```console\n([^]*?)```/g;
const PROMPT = '$ kubectl capi-scaledown ';
const EXAMPLE = ' -f examples/fleet.yaml --now 2026-06-01T12:00:00Z';

const commandsIn = (transcript) => transcript.split('\n').filter((line) => line.startsWith(PROMPT));

export const commandsShownIn = (page) =>
  [...readPage(page).matchAll(TRANSCRIPT)].flatMap(([, , transcript]) => commandsIn(transcript));

/** The page, with the output of each of its `console` blocks as the plugin prints it now. */
export async function withFreshTranscripts(page) {
  let text = readPage(page);
  for (const [block, marker = '', transcript] of text.matchAll(TRANSCRIPT)) {
    let fresh = '';
    for (const line of commandsIn(transcript)) {
      const {stdout} = await new Sandbox().run(
        line.slice(PROMPT.length) +
          (marker ? EXAMPLE.replace('-f', line.includes(' diff ') ? '--base' : '-f') : ' --now 2026-06-01T12:00:00Z') +
          (marker && line.includes('--drain') ? ' --workload-file examples/workload.yaml' : ''),
        {cwd: ROOT, env: {COLUMNS: ''}},
      );
      fresh += `${line}\n${stdout}`;
    }
    text = text.replace(block, () => `${marker}\`\`\`console\n${fresh}\`\`\``);
  }
  return text;
}
