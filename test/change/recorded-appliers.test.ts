/** Changes that Flux, Argo CD and Helm applied to running controllers. */

import {describe, expect, test} from '@jest/globals';
import {diffOver} from '../support/changes.js';
import {recordings} from '../support/data.js';

const CASES = recordings('appliers-1.13.jsonl.gz', 'changes');

function judged({objects, manifests, previous, now, capiVersion}, {knowsApplier = true} = {}) {
  const live = objects.filter(({kind}) => knowsApplier || !['Kustomization', 'Application'].includes(kind));

  const list = diffOver(live, manifests, {now, capiVersion, previous});
  const sum = (count) => list.items.reduce((total, {loss}) => total + count(loss), 0);
  return {
    list,
    sure: sum(({sure, replaced}) => sure + replaced),
    atMost: sum(({atMost, replaced}) => atMost + replaced),
  };
}

describe.each([
  ['with all there is to know', {}],
  ["without the applier's own object", {knowsApplier: false}],
])('%s', (_, knowledge) => {
  // Without its Kustomization, a variable is an error.
  test.each(CASES.filter(({id}) => knowledge.knowsApplier !== false || id !== 'flux/substitution'))(
    '$id is not contradicted',
    (recorded) => {
      const {list, sure, atMost} = judged(recorded, knowledge);
      expect(sure).toBeLessThanOrEqual(recorded.deleted.length);
      expect(list.diff.isPartial ? Infinity : atMost).toBeGreaterThanOrEqual(recorded.deleted.length);
    },
  );
});

test('the answer is exact, but where the applier failed or kept an owned object', () => {
  const open = CASES.filter((recorded) => {
    const {list, sure, atMost} = judged(recorded);
    return sure !== atMost || list.diff.isPartial;
  });
  expect(open.map(({id}) => id)).toEqual([
    'argo-replace/removed-object',
    'argo-ssa/removed-object',
    'argo/holder-removed',
    'argo/removed-object',
    'helm4/scaled-by-hand',
  ]);
});
