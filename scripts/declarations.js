// Writes the library's types as one file that imports nothing.
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {generateDtsBundle} from 'dts-bundle-generator';
import {ROOT} from './bundling.js';

const [declarations] = generateDtsBundle(
  [{filePath: join(ROOT, 'src/library/index.ts'), output: {exportReferencedTypes: false, noBanner: true}}],
  {preferredConfigPath: join(ROOT, 'tsconfig.json')},
);
writeFileSync(join(ROOT, 'dist/library.d.ts'), declarations);
