import {evaluate} from '../../src/go-template/evaluate.js';
import {Allowance, NotRendered, TemplateFailure} from '../../src/go-template/limits.js';
import {parseTemplate} from '../../src/go-template/parse.js';
import {valueOfYaml} from '../../src/go-template/yaml-value.js';

export const textOfTemplate = (template, data = {}) => evaluate(parseTemplate(template), data, new Allowance());

/** Any error but the interpreter's own is thrown. */
export function outcomeOf(template, data = {}) {
  try {
    return {outcome: 'value', value: valueOfYaml(textOfTemplate(template, data), new Allowance())};
  } catch (error) {
    if (error instanceof NotRendered) return {outcome: 'unknown', cause: error.message};
    if (error instanceof TemplateFailure) return {outcome: error.isRefused ? 'refused' : 'fails', cause: error.message};
    throw error;
  }
}
