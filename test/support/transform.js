import {transformSync} from 'esbuild';

/** Compiles TypeScript for jest as the build does. The type checker is a step of its own. */
export default {
  process: (source, path) =>
    transformSync(source, {
      loader: path.endsWith('x') ? 'tsx' : 'ts',
      jsx: 'automatic',
      target: 'node20',
      sourcefile: path,
      sourcemap: true,
    }),
};
