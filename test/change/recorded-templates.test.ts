/** Changes of classes, variables and templates that were applied to running controllers. */

import {expect, test} from '@jest/globals';
import {diffManifests} from '../../src/library/index.js';
import {diffOver, manifestOf} from '../support/changes.js';
import {RECORDED_CHANGES} from '../support/classes.js';
import {codes, named} from '../support/planning.js';

const IN_DOUBT = ['refused', 'stalled', 'unforeseeable'];

const answers = RECORDED_CHANGES.map((recorded) => {
  const {objects, manifests, now, capiVersion, groups} = recorded;
  const list = diffOver(objects, manifests, {now, capiVersion});
  const planOf = ({kind, name}) => list.items.find(({target}) => target.kind === kind && target.name === name);
  return {...recorded, list, pairs: groups.map((group) => [group, planOf(group)])};
});

test.each(answers)('$id is not contradicted', ({tags, list, pairs}) => {
  expect(list.diff.isPartial).toBe(false);
  for (const [{gone, outcome}, plan] of pairs) {
    const {deletes = 0, replaces = 0, mayDelete = 0} = plan?.change ?? {};
    expect(deletes + replaces + mayDelete).toBeGreaterThanOrEqual(gone.length);
    expect((plan ? named(plan, 'keep') : []).filter((name) => gone.includes(name))).toEqual([]);
    if (tags.includes('unforeseeable')) continue;
    expect(deletes + replaces).toBeLessThanOrEqual(gone.length);
    expect(outcome === 'deleted' ? replaces : deletes).toBe(0);
  }
});

test('every answer is sure, but where a stall has left the templates behind their class', () => {
  const unsure = answers.filter(
    ({tags, pairs}) => !tags.some((tag) => IN_DOUBT.includes(tag)) && pairs.some(([, plan]) => plan?.change.mayDelete),
  );
  expect(unsure.map(({id}) => id)).toEqual(['refusals/stall-ended']);
});

test.each(answers.filter(({tags}) => !tags.includes('unforeseeable') && !tags.includes('plain')))(
  '$id is named as refused or stalled if it was',
  ({refusal, topologyReconciled, list}) => {
    const hasStalled = Object.values(topologyReconciled).some(({reason}) => reason === 'ReconcileFailed');
    // Only a server knows whether a provider's template may be edited.
    const isRefused = refusal !== null && !refusal.includes('DevMachineTemplate');
    expect([codes(list).includes('apply-refused'), codes(list).includes('stalled')]).toEqual([isRefused, hasStalled]);
  },
);

// Without a cluster there is no telling which defaults it has stored, or whether a held group is behind.
test.each(answers.filter(({tags}) => !tags.some((tag) => [...IN_DOUBT, 'plain', 'after-stall'].includes(tag))))(
  '$id is not contradicted by its manifests alone',
  ({objects, manifests, capiVersion, groups}) => {
    const key = ({kind, metadata}) => `${kind} ${metadata.name}`;
    const isWritten = ({kind, metadata}) =>
      /^Cluster(Class)?$/.test(kind) ||
      (kind.endsWith('Template') && !metadata.labels?.['cluster.x-k8s.io/cluster-name']);
    const applied = objects.filter(isWritten).map((one) => manifestOf(one));
    const now = [...applied.filter((one) => !manifests.some((other) => key(other) === key(one))), ...manifests];
    const {items} = diffManifests(applied, now, {capiVersion});
    const sum = (count) => items.reduce((total, {change}) => total + count(change), 0);
    const gone = groups.flatMap((group) => group.gone).length;
    expect(sum(({deletes, replaces}) => deletes + replaces)).toBeLessThanOrEqual(gone);
    expect(sum(({deletes, replaces, mayDelete}) => deletes + replaces + mayDelete)).toBeGreaterThanOrEqual(gone);
  },
);
