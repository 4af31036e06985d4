import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {findOrInstall} from '../test/support/find-programs.js';
import {toWords} from '../test/support/sandbox.js';

const {time: GNU_TIME} = findOrInstall('time', {programs: ['time'], packages: ['time']});

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Wall and CPU time in seconds, and peak memory in MiB, of a whole process. */
export async function measure(sandbox, program, words) {
  const report = join(sandbox.home, 'time');
  const started = performance.now();
  const {code, stderr} = await sandbox.exec(GNU_TIME, ['-o', report, '-f', '%U %S %M', program, ...toWords(words)]);
  const wall = (performance.now() - started) / 1000;
  if (code !== 0) throw new Error(`${program} ${words}: ${stderr}`);
  const [user, system, kibibytes] = readFileSync(report, 'utf8').split(' ').map(Number);
  return {wall, cpu: user + system, memory: kibibytes / 1024};
}

/** Runs the contenders in turn, round after round, so that a busy moment hits them alike. */
export async function alternate(rounds, contenders) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) samples[name].push(await run());
  }
  return {
    of: (name, figure) => median(samples[name].map((sample) => sample[figure])),
    most: (name, figure) => Math.max(...samples[name].map((sample) => sample[figure])),
    ratio: (name, base, figure) =>
      median(samples[name].map((sample, round) => sample[figure] / samples[base][round][figure])),
  };
}

export function report(work, figure, detail = '') {
  console.log(`| ${work} | ${figure} | ${detail} |`);
}

export function reportRatio(work, results, name, base, figure = 'wall') {
  const seconds = (one) => `${results.of(one, figure).toFixed(results.of(one, figure) < 1 ? 3 : 1)} s`;
  report(work, `${results.ratio(name, base, figure).toFixed(2)}x`, `${seconds(name)} against ${seconds(base)}`);
}
