import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** What each folder of src/ may import. docs/architecture.md says why. */
const LAYERS = {
  model: [],
  rules: ['model'],
  plan: ['rules', 'model'],
  kube: ['model'],
  files: ['model'],
  actions: ['plan', 'kube', 'model'],
  output: ['plan', 'model'],
  tui: ['actions', 'output', 'plan', 'model'],
};
const FOLDERS = [...Object.keys(LAYERS), 'cli', 'commands'];
const PURE = ['model', 'rules', 'plan'];

const INK = {regex: '^(ink|react)(/|$)', message: 'Only tui/ may load Ink.'};
const NODE = {regex: '^(node:|@oclif/|@kubernetes/)', message: 'This folder does no I/O.'};

function layerRules([layer, allowed]) {
  const forbidden = FOLDERS.filter((folder) => folder !== layer && !allowed.includes(folder));
  const layering = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `${layer}/ may import: ${allowed.join(', ') || 'nothing'}.`,
  };
  const patterns = [layering, ...(layer === 'tui' ? [] : [INK]), ...(PURE.includes(layer) ? [NODE] : [])];
  return {files: [`src/${layer}/**`], rules: {'no-restricted-imports': ['error', {patterns}]}};
}

export default tseslint.config(
  {ignores: ['dist', '.cache', 'coverage', 'release']},
  js.configs.recommended,
  {languageOptions: {globals: globals.node}},
  {files: ['{test,bench,scripts}/**/*.{ts,tsx}'], extends: [tseslint.configs.recommended]},
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: {parserOptions: {projectService: true, tsconfigRootDir: import.meta.dirname}},
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', {allowExpressions: true}],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  ...Object.entries(LAYERS).map(layerRules),
  {
    files: ['src/{cli,commands}/**', 'src/main.ts'],
    rules: {
      'no-restricted-imports': 'off',
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            INK,
            {regex: '/tui/', allowTypeImports: true, message: 'Load the TUI with import(), when it is shown.'},
          ],
        },
      ],
    },
  },
  {
    files: PURE.map((layer) => `src/${layer}/**`),
    rules: {
      'no-restricted-globals': ['error', 'process', 'console', 'fetch', 'performance', 'setTimeout'],
      'no-restricted-properties': ['error', {object: 'Date', property: 'now'}, {object: 'Math', property: 'random'}],
      'no-restricted-syntax': [
        'error',
        {
          selector: 'NewExpression[callee.name="Date"][arguments.length=0]',
          message: 'The time comes from the Snapshot.',
        },
      ],
    },
  },
);
