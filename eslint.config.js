import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const BASICS = ['util', 'model'];
const REGISTRIES = ['controllers', 'owners'];
const PLANNING = [...BASICS, ...REGISTRIES, 'drain', 'plan'];
const PURE_FOLDERS = [...PLANNING, 'go-template', 'output'];

/** What each folder of src/ may import. docs/architecture.md says why. */
const LAYERS = {
  util: [],
  model: ['util'],
  kube: BASICS,
  controllers: BASICS,
  'go-template': ['util'],
  owners: [...BASICS, 'controllers', 'go-template'],
  drain: [...BASICS, ...REGISTRIES],
  plan: [...BASICS, ...REGISTRIES, 'drain'],
  read: [...PLANNING, 'kube'],
  diff: [...PLANNING, 'kube', 'read'],
  write: [...PLANNING, 'kube', 'read'],
  output: [...PLANNING, 'diff', 'write'],
  tui: [...PLANNING, 'write', 'output'],
  library: [...PLANNING, 'kube', 'read', 'diff', 'write', 'output'],
};
const FOLDERS = [...Object.keys(LAYERS), 'cli'];

/** The files that do no I/O and keep no state, as whole folders or by name. */
const PURE = {
  ...Object.fromEntries(PURE_FOLDERS.map((folder) => [folder, {files: ['**']}])),
  read: {files: ['objects/**']},
  diff: {files: ['**'], except: ['dry-run.ts', 'fetch-wanted.ts', 'over-cluster.ts']},
  write: {
    files: ['{mark,remove,replace,choose}/*.ts', '{write-plan,guards,drain-check,progress}.ts'],
    except: ['*/run.ts'],
  },
  library: {files: ['options.ts']},
};
const KNOWING_KINDS = ['model', ...REGISTRIES];

const INK = {regex: '^(ink|react)(/|$)', message: 'Only tui/ may load Ink.'};
const TUI = {regex: '/tui/', allowTypeImports: true, message: 'Load the TUI with import(), when it is shown.'};
const NO_IO = {
  regex:
    '^(node:|@oclif/|@kubernetes/)|/(kube|steps|read/(cluster|files|workload))/|/(run|runner|session|dry-run|fetch-wanted|over-cluster)\\.js$',
  allowTypeImports: true,
  message: 'This file does no I/O.',
};
const SHELL = {regex: '^shlex$', message: 'Commands are quoted by commandLine in model/suggestions.ts.'};
const ONE_OWNER = {
  regex: '/owners/(?!(registry|judges|ownership|owner|count-field|count-effects)\\.js$)',
  message: 'Do not import one owner. Ask them all, through owners/ownership.ts.',
};
const CLUSTER_API = {
  regex: '/model/(?!suggestions\\.js$)',
  allowTypeImports: true,
  message: 'kube/ knows nothing of Cluster API.',
};

const ASK_THE_MODULE = 'Do not tell groups apart by their kind here. Ask the module: controllerOf(group).';
const ONE_MODULE = {regex: '/controllers/(workers|control-plane|openshift)/', message: ASK_THE_MODULE};
const GROUP_KIND = String.raw`/^(Machine(Set|Deployment|Pool)|\w*ControlPlane)$/`;
// A kind can be compared in many ways, but all of them need its name or its module.
const NAMING_A_KIND = [
  `Literal[value=${GROUP_KIND}]`,
  `TemplateElement[value.raw=${GROUP_KIND}]`,
  `Property > Identifier.key[name=${GROUP_KIND}]`,
].map((selector) => ({selector, message: ASK_THE_MODULE}));

const TOP_LEVEL = ':matches(Program, Program > ExportNamedDeclaration) > VariableDeclaration';
const NO_STATE = 'This folder keeps no state between calls. Snapshot.memo keeps a result for as long as its Snapshot.';
const IMPURITIES = [
  {selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: 'The time comes from the Snapshot.'},
  {selector: `${TOP_LEVEL}[kind!="const"]`, message: NO_STATE},
  {
    selector: `${TOP_LEVEL} > VariableDeclarator > NewExpression[callee.name=/^(Weak)?(Map|Set)$/][arguments.length=0]`,
    message: NO_STATE,
  },
];

function folderRules(folder, isPure) {
  const allowed = LAYERS[folder] ?? FOLDERS;
  const forbidden = FOLDERS.filter((other) => other !== folder && !allowed.includes(other));
  const layering = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `${folder}/ may import: ${allowed.join(', ') || 'nothing'}.`,
  };
  const knowsKinds = KNOWING_KINDS.includes(folder);
  const within = (patterns = []) => patterns.map((pattern) => `src/${folder}/${pattern}`);
  const patterns = [
    forbidden.length > 0 && layering,
    folder !== 'tui' && [INK, TUI],
    folder !== 'model' && SHELL,
    folder !== 'owners' && ONE_OWNER,
    folder === 'kube' && CLUSTER_API,
    isPure && NO_IO,
    !knowsKinds && ONE_MODULE,
  ];
  const purity = {
    'no-restricted-globals': ['error', 'process', 'console', 'fetch', 'performance', 'setTimeout'],
    'no-restricted-properties': ['error', {object: 'Date', property: 'now'}, {object: 'Math', property: 'random'}],
  };
  return {
    files: isPure ? within(PURE[folder].files) : [...within(['**']), ...(folder === 'cli' ? ['src/*.ts'] : [])],
    ignores: isPure ? within(PURE[folder].except) : [],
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
  ...FOLDERS.map((folder) => folderRules(folder, false)),
  ...Object.keys(PURE).map((folder) => folderRules(folder, true)),
);
