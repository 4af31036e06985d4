import {readFileSync} from 'node:fs';
import Ajv from 'ajv';

const FILES = {
  PlanList: 'plan-list',
  MarkList: 'mark-list',
  MarkResult: 'mark-result',
  RemovalResult: 'removal-result',
  DeletionList: 'deletion-list',
  UpcomingList: 'upcoming-list',
};

const ajv = new Ajv({allowUnionTypes: true, validateSchema: false});

/** Throws unless the document fits the schema that is shipped for it. */
export function checked(document) {
  const name = document.diff ? 'diff' : FILES[document.kind];
  if (!ajv.getSchema(name))
    ajv.addSchema(
      JSON.parse(readFileSync(new URL(`../../schemas/${name}.schema.json`, import.meta.url), 'utf8')),
      name,
    );
  if (!ajv.validate(name, document))
    throw new Error(`The ${document.kind} does not fit its schema: ${ajv.errorsText()}`);
  return document;
}

/** Checks each of the plugin's JSON documents in some output. --watch prints several. */
export function checkOutput(stdout) {
  for (const [text] of stdout.matchAll(/^\{\n {2}"apiVersion": "capi-scaledown\/v1"[^]*?^\}$/gm))
    checked(JSON.parse(text));
}
