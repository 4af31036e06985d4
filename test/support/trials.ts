import fc from 'fast-check';

/** `npm run test:faults` runs every trial of a matrix. `npm test` runs this many, and always the same ones. */
export function sampleOf(trials, size) {
  if (process.env.ALL_TRIALS || trials.length <= size) return trials;
  return fc.sample(fc.shuffledSubarray(trials, {minLength: size, maxLength: size}), {
    seed: trials.length,
    numRuns: 1,
  })[0];
}
