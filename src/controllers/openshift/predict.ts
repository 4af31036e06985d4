import {allOf, type Reason} from '../../model/fates.js';
import {finding} from '../../model/findings.js';
import {CORE_GROUP} from '../../model/kinds.js';
import {describeMarkOn, effectiveMark} from '../../model/mark-details.js';
import {controllingReference, isDeleting, type Machine, type Policy} from '../../model/objects.js';
import {isEmptySelector, isValidSelector, selects} from '../../model/selector.js';
import type {Snapshot} from '../../model/snapshot.js';
import {countWhere} from '../../util/collections.js';
import {counted, listed, listedWith} from '../../util/words.js';
import {groupDeletingFinding, stalledFinding} from '../findings.js';
import {type Entry, machinesWith, PLAIN_PREDICTION, type Prediction, type ScaleDown, victimsIn} from '../prediction.js';
import {acrossReleases} from '../release/across-releases.js';
import {STALL_WORDS} from '../workers/machine-set/findings.js';
import {toPolicy} from '../workers/machine-set/reconcile.js';
import {OPENSHIFT_MACHINE, type OpenShiftSet} from './objects.js';
import {type Placed, rankOnOpenShift} from './ranking.js';
import {type OpenShiftRules, openShiftRules} from './rules.js';

/** The Machines that are its own or that it adopts, those being deleted included. Upstream: `shouldExcludeMachine`. */
export function machinesOfOpenShiftSet(snapshot: Snapshot, set: OpenShiftSet): readonly Machine[] {
  return snapshot.memoMachines(set, findMembers);
}

function findMembers(snapshot: Snapshot, set: OpenShiftSet): Machine[] {
  const {namespace, selector, uid} = set;
  if (isEmptySelector(selector) || !isValidSelector(selector)) return snapshot.controlledBy(OPENSHIFT_MACHINE, set);
  const hasLabels = Object.keys(selector.labels).length > 0;
  return (
    hasLabels ? snapshot.labelled(OPENSHIFT_MACHINE, namespace, selector.labels) : snapshot.all(OPENSHIFT_MACHINE)
  ).filter(
    (machine) =>
      machine.namespace === namespace &&
      selects(selector, machine.labels) &&
      (controllingReference(machine)?.uid ?? uid) === uid,
  );
}

/** Upstream: the early returns of `Reconcile`. */
function whyStopped(
  {selector, templateMetadata, authority, name}: OpenShiftSet,
  rules: OpenShiftRules,
): string | undefined {
  const inCharge = rules.authorityIn.map((field) => authority[field]).find(Boolean);
  if (inCharge === 'ClusterAPI')
    return `Cluster API is in charge of it, so use machinesets.${CORE_GROUP}/${name} instead`;
  if (inCharge === 'Migrating') return 'it is being migrated to or from Cluster API';
  if (isEmptySelector(selector)) return 'its selector is empty';
  return isValidSelector(selector) && selects(selector, templateMetadata.labels)
    ? undefined
    : 'its selector does not match its template';
}

export function predictOpenShiftSet(scaleDown: ScaleDown<OpenShiftSet>): Prediction {
  return acrossReleases({during: openShiftRules}, scaleDown.release, (rules) => {
    const {group} = scaleDown;
    const running = predictRunning(scaleDown, rules);
    if (isDeleting(group)) {
      const doomed = {
        fate: 'later',
        reason: 'group-deleting',
        standing: 'its MachineSet is being deleted',
        remark: undefined,
      } as const;
      const entries = running.entries.map((entry) => ({...entry, ...doomed}));
      return {
        ...running,
        entries,
        isTie: false,
        isDoomed: true,
        findings: [groupDeletingFinding(group, machinesWith(entries, 'later'))],
      };
    }
    const isPolicyKnown = scaleDown.policy ?? toPolicy(group.deletePolicy);
    const problem = whyStopped(group, rules) ?? (isPolicyKnown ? undefined : STALL_WORDS['unknown-order']);
    if (!problem) return running;
    return {
      ...running,
      entries: running.entries.map((entry) => ({...entry, fate: 'keep', remark: 'the controller is stalled'})),
      isTie: false,
      stop: {
        isPaused: false,
        victims: victimsIn(running.entries),
        findings: (victims) => [stalledFinding(group, problem, victims)],
      },
      findings: [],
    };
  });
}

export function atRiskInOpenShiftSet(scaleDown: ScaleDown<OpenShiftSet>): Machine[] {
  const {snapshot, group, desired, release} = scaleDown;
  if (isDeleting(group) || countWhere(machinesOfOpenShiftSet(snapshot, group), (one) => !isDeleting(one)) <= desired)
    return [];
  return openShiftRules(release.range).flatMap(({rules}) => allOf(victimsIn(predictRunning(scaleDown, rules).entries)));
}

/** The whole surplus goes at once. Upstream: `syncReplicas`. */
function predictRunning(
  {snapshot, group, desired, policy: whatIf}: ScaleDown<OpenShiftSet>,
  rules: OpenShiftRules,
): Prediction {
  const {now} = snapshot;
  const members = machinesOfOpenShiftSet(snapshot, group);
  const policy = whatIf ?? toPolicy(group.deletePolicy) ?? 'Random';
  const ranking = rankOnOpenShift(
    members.filter((machine) => !isDeleting(machine)),
    policy,
    rules,
    now,
  );
  const surplus = ranking.length - desired;
  const entries = ranking.map((placed): Entry => {
    const {machine, earliest, latest} = placed;
    const fate = latest < surplus ? 'delete' : earliest < surplus ? 'maybe' : 'keep';
    const mark = effectiveMark(machine, rules);
    const [reason, standing] =
      placed.tier === 'marked' ? (['marked', describeMarkOn(machine, mark, now)] as const) : standingOf(placed, policy);
    const remark = fate === 'maybe' ? `ties with ${counted(latest - earliest, 'other')}` : undefined;
    return {machine, machineSet: group.name, mark, fate, reason, standing, remark};
  });
  const [tied, deleting] = [machinesWith(entries, 'maybe'), members.filter(isDeleting)];
  const tie = `${listed(tied)} rank the same, and here OpenShift does not break the tie by name. To settle it, mark exactly as many Machines as should go, and make sure that no other Machine has failed.`;
  const uncounted = `${listedWith(deleting, 'is', 'are')} already being deleted, and no longer counted. A lower count deletes other Machines as well.`;
  return {
    ...PLAIN_PREDICTION,
    entries,
    policy,
    isTie: tied.length > 0,
    findings: [
      ...(tied.length > 0 ? [finding('info', 'tie', tie, {machines: tied})] : []),
      ...(deleting.length > 0 ? [finding('info', 'not-counted', uncounted, {machines: deleting})] : []),
    ],
  };
}

function standingOf({machine, tier}: Placed, policy: Policy): [Reason, string] {
  const state = machine.node === undefined ? 'has no Node yet, which the controller ignores' : 'has not failed';
  if (tier === 'failed') return ['unhealthy', 'has failed, which counts as much as a mark'];
  if (tier === 'no-node') return ['unhealthy', 'has no Node yet'];
  if (tier === 'future') return ['future-dated', 'its creation time is in the future, so it has no age'];
  if (tier === 'saturated') return ['age-saturated', `${state}; it is too old for ${policy} to tell its age`];
  if (tier === 'name') return ['name-order', `${state}; the Random policy starts from the order of names`];
  return policy === 'Oldest'
    ? ['oldest', `${state}; the oldest goes first`]
    : ['newest', `${state}; the newest goes first`];
}
