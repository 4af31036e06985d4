import {kindOfRaw} from '../../model/decode/decoder.js';
import {assembleWorkload, workloadTypes} from '../../model/decode/workload/kinds.js';
import type {Gap} from '../../model/gap.js';
import {kindId} from '../../model/kinds.js';
import {DUMP_WORKLOAD, idOf, type Workload, type WorkloadKind} from '../../model/workload.js';
import {groupBy, uniqueBy} from '../../util/collections.js';
import {UserError} from '../../util/errors.js';
import {decodeOrExplain, type Found} from './snapshot-of.js';

const remedy = `Save the workload cluster with: ${DUMP_WORKLOAD}`;

/** Where only the Nodes count. An empty list may be of a cluster that has none, or of a dump that failed. */
export function noNodesIn(description: string): Gap {
  return {cause: `${description} is empty`, remedy};
}

/** A dump cannot tell an empty kind from one that was left out, so the caller has to say which are `absent`. */
export function workloadOf(found: readonly Found[], description: string): {workload: Workload; absent: WorkloadKind[]} {
  const byKind = groupBy(found, ({raw}) => kindId(kindOfRaw(raw)));
  const lists = workloadTypes().map((type) => {
    const items = (byKind.get(kindId(type)) ?? []).map((one) => decodeOrExplain(type.decode, one));
    // Dumps can overlap.
    return [type.plural, uniqueBy(items, (item) => idOf({namespace: '', ...item}))] as const;
  });
  const absent = lists.filter(([, items]) => items.length === 0).map(([plural]) => plural);

  if (absent.includes('nodes'))
    throw new UserError(`There are no Nodes in ${description}, so it is not a dump of a workload cluster.`, remedy);
  const gaps = absent.includes('pods') ? {pods: {cause: `${description} has no Pods`, remedy}} : {};
  return {workload: {...assembleWorkload(lists, gaps), dumpRemedy: remedy}, absent};
}
