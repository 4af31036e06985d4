import {transformSync} from 'esbuild';

// In jest's sandbox each use of a global leaves JavaScript, so local copies save the tests of the rules a fifth of their time.
const LOCAL_GLOBALS = 'const {Array, Boolean, JSON, Map, Math, Number, Object, Set, String} = globalThis;';

/** Compiles TypeScript for jest as the build does. The type checker is a step of its own. */
export default {
  process: (source, path) =>
    transformSync(source, {
      loader: path.endsWith('x') ? 'tsx' : 'ts',
      jsx: 'automatic',
      target: 'node20',
      sourcefile: path,
      sourcemap: true,
      banner: LOCAL_GLOBALS,
    }),
};
