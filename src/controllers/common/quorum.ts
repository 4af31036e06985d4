import {finding} from '../../advice/finding.js';
import type {Finding} from '../../model/findings.js';
import type {Machine} from '../../model/objects.js';
import {listedWith} from '../../util/words.js';

const majorityOf = (members: number): number => Math.floor(members / 2) + 1;
const spareOf = (members: number): number => members - majorityOf(members);

/** What the etcd members that stay mean for quorum. `ailing` are those among them that seem to be down. */
export function quorumFindings(before: number, after: number, ailing: readonly Machine[]): Finding[] {
  if (after >= before || after === 0) return [];
  const [needed, working] = [majorityOf(after), after - ailing.length];
  const shrinks = `etcd would shrink from ${before} members to ${after}, and then need ${needed} of them for quorum.`;
  if (working < needed) {
    const message = `${shrinks} But ${listedWith(ailing, 'does', 'do')} not look healthy, so the cluster could stop. Repair or remove ${ailing.length === 1 ? 'that one' : 'those'} first.`;
    return [finding('error', 'quorum-lost', message, {machines: ailing})];
  }
  const spare = working - needed;
  const margin = spare === 0 ? 'If one more member fails, the cluster stops.' : `${spare} more could then fail.`;
  const even = after % 2 === 0 ? ` ${after} members survive no more failures than ${after - 1}.` : '';
  return [finding(spare === 0 && spareOf(before) > 0 ? 'warning' : 'info', 'quorum', `${shrinks} ${margin}${even}`)];
}
