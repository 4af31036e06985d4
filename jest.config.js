export default {
  roots: ['<rootDir>/test'],
  // These need the packages that npm run test:packages builds.
  testPathIgnorePatterns: process.env.TEST_PACKAGES ? [] : ['<rootDir>/test/packages/'],
  globalSetup: '<rootDir>/test/support/set-up.js',
  testSequencer: '<rootDir>/test/support/sequencer.js',
  setupFilesAfterEnv: ['<rootDir>/test/support/clean-up.ts'],
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  moduleNameMapper: {'^(\\.{1,2}/.*)\\.js$': '$1'},
  transform: {'\\.tsx?$': '<rootDir>/test/support/transform.js'},
  // Generous, so that a busy machine fails no test. Speed is the benchmark's business.
  testTimeout: 120_000,
  // The live tests spend much of their time waiting.
  maxWorkers: 3,
};
