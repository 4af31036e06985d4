// Writes the types of each entry point of the library as one file. Only the live one imports anything: client-node's KubeConfig.
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {generateDtsBundle} from 'dts-bundle-generator';
import {ROOT} from './bundling.js';

const ENTRY_POINTS = {library: 'index', explain: 'explain', diff: 'diff', live: 'live'};

const declarations = generateDtsBundle(
  Object.values(ENTRY_POINTS).map((name) => ({
    filePath: join(ROOT, `src/library/${name}.ts`),
    output: {exportReferencedTypes: false, noBanner: true},
  })),
  {preferredConfigPath: join(ROOT, 'tsconfig.json')},
);
Object.keys(ENTRY_POINTS).forEach((name, index) => writeFileSync(join(ROOT, `dist/${name}.d.ts`), declarations[index]));
