// Writes a JSON Schema for each document that the plugin prints, from the document's type.
import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {createGenerator} from 'ts-json-schema-generator';
import {ROOT} from './bundling.js';

const DOCUMENTS = {
  'plan-list': 'PlanList',
  diff: 'ChangeList',
  'mark-list': 'MarkList',
  'mark-result': 'MarkResult',
  'removal-result': 'RemovalResult',
  'deletion-list': 'DeletionList',
  'upcoming-list': 'UpcomingList',
};

// Later releases may add fields, so a schema does not forbid the ones that it lacks.
const generator = createGenerator({
  tsconfig: join(ROOT, 'tsconfig.json'),
  skipTypeCheck: true,
  additionalProperties: true,
  topRef: false,
  encodeRefs: false,
});
// A schema calls each type by the document's own name, such as Plan.
mkdirSync(join(ROOT, 'schemas'), {recursive: true});
for (const [name, type] of Object.entries(DOCUMENTS))
  writeFileSync(
    join(ROOT, 'schemas', `${name}.schema.json`),
    `${JSON.stringify({title: type, ...generator.createSchema(`${type}Document`)}, null, 2).replaceAll(/(?<=[a-z])Document\b/g, '')}\n`,
  );
