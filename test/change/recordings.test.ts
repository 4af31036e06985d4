import {expect, test} from '@jest/globals';
import {diffOver} from '../support/changes.js';
import {recordings} from '../support/data.js';
import {named} from '../support/planning.js';

// Here the Machines were created in the same second, so the controller's choice was down to chance.
const TIED = ['dropped-count'];

test.each(recordings('live-1.13.jsonl.gz', 'changes'))(
  '$id',
  ({id, objects, manifest, now, capiVersion, deleted, created}) => {
    const list = diffOver(objects, [manifest], {now, capiVersion});
    const having = (...fates) => list.items.flatMap((plan) => fates.flatMap((fate) => named(plan, fate))).sort();
    const [{change}, ...others] = list.items;
    expect(others).toEqual([]);
    expect(change.mayDelete).toBe(0);
    expect(change.deletes + change.replaces).toBe(deleted.length);
    // A renamed entry is a new group, whose Machines are new without replacing any.
    expect(change.replaces).toBe(id === 'renamed-entry' ? 0 : created);
    expect(deleted).toEqual(expect.arrayContaining(having('delete', 'later')));
    expect(having('delete', 'later', ...(TIED.includes(id) ? ['maybe'] : []))).toEqual(expect.arrayContaining(deleted));
  },
);
