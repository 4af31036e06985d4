/** What a template can read, whichever of its branches are taken. */

import {isRepeatable} from './function-names.js';
import type {Pipeline, Template} from './parse.js';

/** The keys down to a value, all of which counts as read. An empty path is all of the data. */
export type DataPath = readonly string[];

/** Undefined if it may give another result each time, whatever it reads. */
export function inputsOf(template: Template): DataPath[] | undefined {
  const paths: DataPath[] = [];
  let isKnown = true;
  // A dot or a variable that is not the whole data has come from a pipeline, which is counted there.
  const visitPipeline = ({commands}: Pipeline, isDotWhole: boolean): void => {
    for (const term of commands.flat()) {
      if (term.type === 'function') isKnown &&= isRepeatable(term.name);
      if (term.type !== 'path') continue;
      if (typeof term.from !== 'string') visitPipeline(term.from, isDotWhole);
      else if (term.from === '$' || (term.from === '.' && isDotWhole)) paths.push(term.fields);
    }
  };
  const visit = (nodes: Template, isDotWhole: boolean): void => {
    for (const node of nodes) {
      if (typeof node === 'string' || !('pipeline' in node)) continue;
      visitPipeline(node.pipeline, isDotWhole);
      if (node.type === 'action') continue;
      visit(node.body, isDotWhole && node.type === 'if');
      visit(node.otherwise, isDotWhole);
    }
  };
  visit(template, true);
  return isKnown ? paths : undefined;
}
