/** Rancher's roles cut across pools, and nothing on the server protects them: a MachineSet deletes its whole surplus at once. */

import {machinesBeside, machinesOf} from '../../controllers/groups.js';
import {isFlagged, memberProblem, type Quorum, quorumFindings} from '../../controllers/quorum.js';
import {allOf} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import {nodeTrouble} from '../../model/health.js';
import {LABEL} from '../../model/keys.js';
import {type Group, isDeleting, type Machine, MACHINE, type TemplateMetadata} from '../../model/objects.js';
import {inCluster, machinesIn, type Read} from '../../model/reads.js';
import type {Snapshot} from '../../model/snapshot.js';
import {countWhere, sumBy} from '../../util/collections.js';
import {listed} from '../../util/words.js';
import type {CountedVictims} from '../owner.js';
import {POOL_LABEL, RANCHER_CLUSTER} from './cluster.js';

const LABELS = {
  etcd: 'rke.cattle.io/etcd-role',
  'control-plane': 'rke.cattle.io/control-plane-role',
  worker: 'rke.cattle.io/worker-role',
};
type Role = keyof typeof LABELS;
const ROLES = Object.keys(LABELS) as Role[];

function hasRole({labels}: TemplateMetadata, role: Role): boolean {
  return (labels[LABELS[role]] ?? 'false') !== 'false';
}

const hasAnyRole = (object: TemplateMetadata): boolean => ROLES.some((role) => hasRole(object, role));

/** All the Cluster's Machines, for a group that has a role. */
export function roleReads(group: Group, known: Snapshot): Read[] {
  const isInUse = known.memo(roleReads, () => known.all(MACHINE).some(hasAnyRole));
  const [first] = isInUse ? machinesOf(known, group) : [];
  const isInvolved = hasAnyRole(group.templateMetadata) || (first !== undefined && hasAnyRole(first));
  return isInvolved ? [machinesIn(inCluster(group.namespace, group.clusterName))] : [];
}

/** Rancher's hook takes every deleted Machine out of etcd. It reports no health of members, so Nodes stand in for that. */
export function etcdQuorum(snapshot: Snapshot, group: Group, named: readonly Machine[]): Quorum | undefined {
  const runsEtcd = (machine: Machine): boolean => hasRole(machine, 'etcd');
  if (!named.some(runsEtcd) && !machinesOf(snapshot, group).some(runsEtcd)) return undefined;
  const members = machinesBeside(snapshot, group).filter(runsEtcd);
  return {
    members,
    problemOf: (member) => memberProblem(member, members, []),
    whyUnsafe: () => undefined,
    neverRun: "Rancher's removal of a member from etcd",
  };
}

export function roleFindings(loss: CountedVictims, snapshot: Snapshot): Finding[] {
  const sample = allOf(loss).find(hasAnyRole);
  if (!sample) return [];
  const machines = snapshot.labelled(MACHINE, sample.namespace, {[LABEL.clusterName]: sample.clusterName});
  const basis = snapshot.isComplete(MACHINE) ? '' : ' Only the Machines in the dump were counted.';
  return ROLES.flatMap((role) => {
    const tally = tallyOf(role, machines, loss, snapshot);
    if (tally.losing === 0) return [];
    const ofEtcd = role === 'etcd' ? etcdFindings(tally, snapshot) : [];
    if (tally.left > 0) return ofEtcd;
    const message = `Cluster ${sample.clusterName} would have no Machine with the ${role} role left, in any pool. Rancher then stops managing it${role === 'etcd' ? ', and its data is lost with etcd' : ''}. Add another Machine with that role first.${basis}`;
    return [finding('error', 'role-emptied', message, {machines: tally.candidates}), ...ofEtcd];
  });
}

interface Tally {
  readonly living: readonly Machine[];
  readonly deleting: readonly Machine[];
  /** Those that go or may, and how many of them do at worst. */
  readonly candidates: readonly Machine[];
  readonly losing: number;
  /** How many more are about to go from other pools, whose quantity has been lowered already. */
  readonly pending: number;
  readonly left: number;
}

function tallyOf(role: Role, all: readonly Machine[], loss: CountedVictims, snapshot: Snapshot): Tally {
  const inRole = (machines: readonly Machine[]): Machine[] => machines.filter((machine) => hasRole(machine, role));
  const living = inRole(all).filter((machine) => !isDeleting(machine));
  const [sure, possible] = [inRole(loss.sure), inRole(loss.possible)];
  const candidates = [...sure, ...possible];
  const losing = sure.length + Math.min(possible.length, loss.openCount);
  const affected = new Set(candidates.map(({labels}) => labels[POOL_LABEL]));
  const cluster = living[0] && snapshot.get(RANCHER_CLUSTER, living[0].namespace, living[0].clusterName);
  const pending = sumBy(cluster?.pools ?? [], ({name, quantity = Infinity}) =>
    affected.has(name) ? 0 : Math.max(countWhere(living, ({labels}) => labels[POOL_LABEL] === name) - quantity, 0),
  );
  const deleting = inRole(all).filter(isDeleting);
  return {living, deleting, candidates, losing, pending, left: living.length - losing - pending};
}

function etcdFindings({living, deleting, candidates, losing, pending, left}: Tally, snapshot: Snapshot): Finding[] {
  const atOnce = losing + deleting.length + pending;
  if (atOnce > 1) {
    const machines = [...candidates, ...deleting];
    const others = pending > 0 ? `, and ${pending} from another pool whose quantity was lowered` : '';
    const message = `${atOnce} of ${living.length + deleting.length} etcd members would go at the same time (${listed(machines)}${others}), which can lose quorum. Remove one, and wait until it is gone.`;
    return [finding('error', 'etcd-members', message, {machines})];
  }
  const isSureToGo = ({uid}: Machine): boolean => candidates.length === 1 && candidates[0]?.uid === uid;
  const ailing = living.filter((one) => !isSureToGo(one) && (isFlagged(one) || nodeTrouble(one, snapshot.now)));
  return quorumFindings(living.length, left, ailing);
}
