import {type Finding, finding} from '../model/findings.js';
import {hasReadyNode} from '../model/health.js';
import {ANNOTATION} from '../model/keys.js';
import {targetName} from '../model/kinds.js';
import {
  type Condition,
  conditionOf,
  type ConditionStyle,
  type Group,
  hasAnnotation,
  type HasConditions,
  isDeleting,
  type Machine,
} from '../model/objects.js';
import {releases} from '../util/version.js';
import {listedWith} from '../util/words.js';
import type {Release} from './release/detect.js';

const STYLES = ['newStyle', 'oldStyle'] as const;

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

/** Machines that share a quorum, as their controller or platform sees them. `replace` deletes none without this. */
export interface Quorum {
  readonly members: readonly Machine[];
  /** Completes "It ...". */
  readonly problemOf: (member: Machine) => string | undefined;
  /** What is wrong with the whole, where health is not reported for each member. It completes "..., but ...". */
  readonly problem?: string | undefined;
  /** What takes a deleted member out of etcd, if that was only read and never run. */
  readonly neverRun?: string;
  /** A sentence, if no waiting would make it safe to delete this member directly. */
  readonly whyUnsafe: (member: Machine) => string | undefined;
}

/** A healthy member has a Ready Node and these conditions, in whichever style its peers have them. */
export function memberProblem(
  member: Machine,
  peers: readonly Machine[],
  types: readonly string[],
): string | undefined {
  if (isDeleting(member)) return 'is being deleted';
  if (isFlagged(member)) return 'is flagged for remediation, and may be deleted at any moment';
  if (!hasReadyNode(member)) return member.node === undefined ? 'has no Node' : 'has a Node that is not Ready';
  const isNewStyle = peers.some((peer) => types.some((type) => conditionOf(peer, 'newStyle', type)));
  return unmetCondition(member, isNewStyle ? 'newStyle' : 'oldStyle', types);
}

/** The first of these conditions that is not True, to complete "the Machine ...". Upstream: `preflightCheckCondition`. */
export function unmetCondition(machine: Machine, style: ConditionStyle, types: readonly string[]): string | undefined {
  const failing = types.find((type) => conditionOf(machine, style, type)?.status !== 'True');
  const status = failing && conditionOf(machine, style, failing)?.status;
  return failing && (status ? `has ${failing}=${status}` : `has no ${failing} condition`);
}

/** A health check has asked its owner to delete it, or is about to. A quorum has to do without it. */
export function isFlagged(member: Machine): boolean {
  return (
    hasAnnotation(member, ANNOTATION.remediate) ||
    STYLES.some((style) => conditionOf(member, style, 'OwnerRemediated')?.status === 'False')
  );
}

/** The control plane's own word on etcd, where no member's report accounts for it. It completes "..., but ...". */
export function unexplainedEtcdAlarm(group: Group, members: readonly Machine[]): string | undefined {
  const alarm = (object: HasConditions, type: string): Condition | undefined =>
    STYLES.map((style) => conditionOf(object, style, type)).find((one) => one && one.status !== 'True');
  const status = alarm(group, 'EtcdClusterHealthy')?.status;
  return status && !members.some((member) => isDeleting(member) || alarm(member, 'EtcdMemberHealthy'))
    ? `${targetName(group)} reports EtcdClusterHealthy=${status}`
    : undefined;
}

/** For a controller that takes a deleted Machine out of etcd only from the release `since` on. */
export function whyStaysInEtcd({provider, range}: Release, since: string): string | undefined {
  const {from} = releases(since);
  if (range.from >= from) return undefined;
  const fact = `Before ${provider.ownName ?? 'Cluster API'} ${since}, a Machine that is deleted directly stays a member of etcd, which can cost the quorum.`;
  return `${fact} ${range.to < from ? 'Upgrade that first.' : 'The release that runs here could not be read. Let the plugin read its Deployment.'}`;
}

export function reportsOnEtcd(members: readonly Machine[]): boolean {
  return members.some(
    (one) => conditionOf(one, 'oldStyle', 'EtcdMemberHealthy') ?? conditionOf(one, 'newStyle', 'EtcdMemberHealthy'),
  );
}
