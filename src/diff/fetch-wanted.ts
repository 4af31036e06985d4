/** Reads from a cluster the objects that a change has asked for. */

import pMap from 'p-map';
import {hasStatus} from '../kube/api-errors.js';
import {getOne, listAll} from '../kube/list.js';
import type {RawObject} from '../model/decode/decoder.js';
import {kindId} from '../model/kinds.js';
import {type Filter, MAX_SINGLE_LOOKUPS} from '../model/reads.js';
import type {ApiSource} from '../read/cluster/source.js';
import {groupBy} from '../util/collections.js';
import {idOfRaw, Present, type Wanted} from './present.js';

export const AT_ONCE = 8;

/** Repeats the question until it asks for nothing new, and gives its last answer. */
export async function withWanted<Answer>(source: ApiSource, present: Present, ask: () => Answer): Promise<Answer> {
  for (;;) {
    const answer = ask();
    const wanted = groupBy(present.takeWanted(), (one) => `${kindId(one)} ${one.version ?? ''}`);
    if (wanted.size === 0) return answer;
    await pMap(wanted.values(), (ofKind) => fetchKind(source, present, ofKind), {concurrency: AT_ONCE});
  }
}

async function fetchKind({client, discovery}: ApiSource, present: Present, wanted: readonly Wanted[]): Promise<void> {
  const [first] = wanted;
  const served = first ? await discovery.versionsOf(first) : [];
  const resource = served.find(({version}) => version === first?.version) ?? served[0];
  const unlessForbidden = (error: unknown): undefined => {
    if (!hasStatus(error, 403)) throw error;
  };
  const list = async (filter: Filter): Promise<RawObject[]> =>
    resource ? (await listAll(client, resource, filter, (raw) => raw)).items : [];

  const [namespace, another] = new Set(wanted.map((one) => one.namespace));
  const all =
    wanted.length > MAX_SINGLE_LOOKUPS
      ? await list({namespace: another === undefined ? namespace : undefined}).catch(unlessForbidden)
      : undefined;
  const ids = (all ?? []).map((raw) => ({raw, ...idOfRaw(raw)}));
  const byName = groupBy(ids, ({name}) => name);
  const byPlace = groupBy(ids, (one) => `${one.namespace}/${one.name}`);
  const fetchOne = async (one: Wanted): Promise<RawObject[]> => {
    const isAnywhere = one.namespace === undefined || resource?.isClusterScoped;
    if (all)
      return ((isAnywhere ? byName.get(one.name) : byPlace.get(`${one.namespace ?? ''}/${one.name}`)) ?? []).map(
        ({raw}) => raw,
      );
    // No object can have such a name, which would alter the path.
    if (
      !resource ||
      [one.name, resource.isClusterScoped ? 'any' : one.namespace].some((word) => /^\.{0,2}$/.test(word ?? 'any'))
    )
      return [];
    return one.namespace === undefined ? list(one) : getOne(client, resource, one.namespace, one.name, (raw) => raw);
  };
  await pMap(wanted, async (one) => present.answer(one, await fetchOne(one).catch(unlessForbidden)), {
    concurrency: AT_ONCE,
  });
}
