import {expect, test} from '@jest/globals';
import {canonicalJson} from '../../src/util/json.js';
import {recordings} from '../support/data.js';
import {outcomeOf} from '../support/templates.js';

const [{variables}, ...cases] = recordings('rendered-1.13.jsonl.gz', 'templates');

const answers = cases.map((recorded) => ({recorded, answer: outcomeOf(recorded.template, variables)}));

test('whatever the interpreter says of a template, the controller said too', () => {
  const wrong = answers.filter(
    ({recorded: {outcome, value}, answer}) =>
      answer.outcome !== 'unknown' &&
      !(answer.outcome === outcome && canonicalJson(answer.value) === canonicalJson(value)),
  );
  expect(wrong).toEqual([]);
});

test('it leaves fewer than one in ten open, although they were picked for their edges', () => {
  expect(answers.filter(({answer}) => answer.outcome === 'unknown').length / answers.length).toBeLessThan(0.1);
});
