import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const BASICS = ['util', 'model', 'advice'];
const REGISTRIES = ['controllers', 'owners'];

/** What each folder of src/ may import. docs/architecture.md says why. */
const LAYERS = {
  util: [],
  model: ['util'],
  decode: ['util', 'model'],
  advice: ['util', 'model'],
  controllers: [...BASICS, 'decode'],
  owners: [...BASICS, 'decode', 'controllers'],
  snapshot: [...BASICS, 'decode', ...REGISTRIES],
  drain: [...BASICS, ...REGISTRIES],
  plan: [...BASICS, ...REGISTRIES, 'drain'],
  operations: [...BASICS, ...REGISTRIES, 'drain', 'plan'],
  change: [...BASICS, 'decode', ...REGISTRIES, 'snapshot', 'drain', 'plan'],
  library: [...BASICS, 'snapshot', 'drain', 'plan', 'change'],
  files: [...BASICS, 'decode', 'snapshot', 'change'],
  kube: [...BASICS, 'decode', ...REGISTRIES, 'snapshot', 'drain', 'change'],
  actions: [...BASICS, 'decode', ...REGISTRIES, 'drain', 'plan', 'operations', 'change', 'kube'],
  output: [...BASICS, 'controllers', 'drain', 'plan', 'operations', 'change'],
  tui: [...BASICS, 'controllers', 'drain', 'plan', 'operations', 'actions', 'output'],
};
const FOLDERS = [...Object.keys(LAYERS), 'cli', 'commands'];
const PURE = [...BASICS, 'decode', ...REGISTRIES, 'snapshot', 'drain', 'plan', 'operations', 'change'];
const KNOWING_KINDS = ['decode', ...REGISTRIES];

const INK = {regex: '^(ink|react)(/|$)', message: 'Only tui/ may load Ink.'};
const TUI = {regex: '/tui/', allowTypeImports: true, message: 'Load the TUI with import(), when it is shown.'};
const NODE = {regex: '^(node:|@oclif/|@kubernetes/)', message: 'This folder does no I/O.'};
const SHELL = {regex: '^shlex$', message: 'Suggested commands are built in advice/commands.ts.'};

const ASK_THE_MODULE = 'Do not tell groups apart by their kind here. Ask the module: controllerOf(group).';
const ONE_MODULE = {regex: '/controllers/(common/workers/|(?!common/)[^/]+/)', message: ASK_THE_MODULE};
const GROUP_KIND = String.raw`/^(Machine(Set|Deployment|Pool)|\w*ControlPlane)$/`;
// A kind can be compared in many ways, but all of them need its name or its module.
const NAMING_A_KIND = [
  `Literal[value=${GROUP_KIND}]`,
  `TemplateElement[value.raw=${GROUP_KIND}]`,
  `Property > Identifier.key[name=${GROUP_KIND}]`,
].map((selector) => ({selector, message: ASK_THE_MODULE}));

const TOP_LEVEL = ':matches(Program, Program > ExportNamedDeclaration) > VariableDeclaration';
const NO_STATE = 'This folder keeps no state between calls. Inventory.memo keeps a result for as long as its Snapshot.';
const IMPURITIES = [
  {selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: 'The time comes from the Snapshot.'},
  {selector: `${TOP_LEVEL}[kind!="const"]`, message: NO_STATE},
  {
    selector: `${TOP_LEVEL} > VariableDeclarator > NewExpression[callee.name=/^(Weak)?(Map|Set)$/][arguments.length=0]`,
    message: NO_STATE,
  },
];

function folderRules(folder) {
  const allowed = LAYERS[folder] ?? FOLDERS;
  const forbidden = FOLDERS.filter((other) => other !== folder && !allowed.includes(other));
  const layering = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `${folder}/ may import: ${allowed.join(', ') || 'nothing'}.`,
  };
  const [isPure, knowsKinds] = [PURE.includes(folder), KNOWING_KINDS.includes(folder)];
  const patterns = [
    forbidden.length > 0 && layering,
    folder !== 'tui' && [INK, TUI],
    folder !== 'advice' && SHELL,
    (isPure || folder === 'library') && NODE,
    !knowsKinds && ONE_MODULE,
  ];
  const purity = {
    'no-restricted-globals': ['error', 'process', 'console', 'fetch', 'performance', 'setTimeout'],
    'no-restricted-properties': ['error', {object: 'Date', property: 'now'}, {object: 'Math', property: 'random'}],
  };
  return {
    files: [`src/${folder}/**`, ...(folder === 'cli' ? ['src/*.ts'] : [])],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', {patterns: patterns.flat().filter(Boolean)}],
      'no-restricted-syntax': ['error', ...(isPure ? IMPURITIES : []), ...(knowsKinds ? [] : NAMING_A_KIND)],
      ...(isPure ? purity : {}),
    },
  };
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
  ...FOLDERS.map(folderRules),
);
