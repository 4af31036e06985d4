/** Edits that were applied to a platform's running controller, and to other releases of Cluster API. */

import {expect, test} from '@jest/globals';
import {diffOver} from '../support/changes.js';
import {recordingsIn} from '../support/data.js';
import {named} from '../support/planning.js';

const answers = Object.values({...recordingsIn('changes', 'platforms-'), ...recordingsIn('changes', 'again-')})
  .flat()
  .map(({id, objects, manifests, now, capiVersion, groups}) => {
    const {items} = diffOver(objects, manifests, {now, capiVersion});
    const planOf = ({kind, name}) => items.find(({target}) => target.kind === kind && target.name === name);
    return {id, pairs: groups.map((group) => [group, planOf(group)])};
  });

test.each(answers)('$id is not contradicted', ({pairs}) => {
  for (const [{gone, outcome}, plan] of pairs) {
    const {deletes = 0, replaces = 0, mayDelete = 0} = plan?.change ?? {};
    expect(deletes + replaces).toBeLessThanOrEqual(gone.length);
    expect(deletes + replaces + mayDelete).toBeGreaterThanOrEqual(gone.length);
    expect(outcome === 'deleted' ? replaces : deletes).toBe(0);
    expect((plan ? named(plan, 'keep') : []).filter((name) => gone.includes(name))).toEqual([]);
    expect((plan ? named(plan, 'delete') : []).filter((name) => !gone.includes(name))).toEqual([]);
  }
});

test('doubt is no way out', () => {
  const unsure = answers.filter(({pairs}) => pairs.some(([, plan]) => plan?.change.mayDelete)).map(({id}) => id);
  expect(unsure.filter((id) => /^\d/.test(id))).toEqual([]);
  // A platform alone knows its defaults, what an image holds, and when a pause will end.
  expect(unsure.length / answers.length).toBeLessThan(0.2);
});
