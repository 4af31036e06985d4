import type {Victims} from '../../model/fates.js';
import type {Fate, Reason} from '../../model/fates.js';
import type {Finding} from '../../model/findings.js';
import {type Cluster, type Group, isDeleting, type Machine} from '../../model/objects.js';
import {groupDeletingFinding, pausedFinding, stalledFinding} from '../findings.js';
import {describeMarkOn, effectiveMark} from '../../model/mark-details.js';
import {nodeTrouble} from '../../model/health.js';
import {pauseOf} from '../annotations.js';
import {ALREADY_DELETING, type Entry, PLAIN_PREDICTION, type Prediction, victimsIn} from '../prediction.js';
import type {ScaleDown} from '../prediction.js';
import {type Assessment, whyGoesFirst} from './assessment.js';
import {domainsInPlay, MARKED_OUTDATED_TIER, MARKED_TIER} from './choice.js';
import {controlPlaneFindings} from './findings.js';
import {describeFreshness} from './freshness.js';
import {type ControlPlaneRun, runControlPlane, type Turn} from './sequence.js';

/** `assess` gives one release's view of the control plane. */
export function predictControlPlane(scaleDown: ScaleDown, assess: (cluster: Cluster) => Assessment): Prediction {
  const {snapshot, group: controlPlane, desired} = scaleDown;
  const cluster = snapshot.clusterOf(controlPlane);
  if (!cluster) throw new Error('a control plane is only planned together with its Cluster');
  const run = runControlPlane(withChange(assess(cluster), controlPlane), desired);

  const {now} = snapshot;
  const markOf = (machine: Machine): Entry['mark'] => effectiveMark(machine, run.rules);
  const deleting = run.deleting.map((machine): Entry => ({machine, mark: markOf(machine), ...ALREADY_DELETING}));
  const living = run.sequence.map((turn): Entry => {
    const {machine} = turn.member;
    const mark = markOf(machine);
    if (isDeleting(controlPlane)) {
      return {machine, mark, fate: 'delete', reason: 'group-deleting', standing: 'its control plane is being deleted'};
    }
    const fate = fateOf(machine, run);
    return {
      machine,
      mark,
      fate,
      ...explainTurn(turn, fate, domainsInPlay(cluster, run.rules), describeMarkOn(machine, mark, now), now),
    };
  });

  const victims = victimsIn(living);
  const isPaused = pauseOf(snapshot, controlPlane) !== undefined;
  if (isDeleting(controlPlane) && !isPaused) {
    return {
      ...PLAIN_PREDICTION,
      entries: [...deleting, ...living],
      isDoomed: true,
      findings: [groupDeletingFinding(controlPlane, victims.sure)],
    };
  }
  const base = {
    ...PLAIN_PREDICTION,
    outdated: [...run.outdated],
    awaitsRemediation: run.awaitingRemediation.length > 0,
    findings: controlPlaneFindings(scaleDown, run),
  };
  if (isPaused || run.stall) {
    const stall = isPaused ? undefined : run.stall;
    const cause = (going: Victims): Finding[] => [
      stall ? stalledFinding(controlPlane, stall, going) : pausedFinding(snapshot, controlPlane, going),
    ];
    const kept = living.map((entry): Entry => ({
      ...entry,
      fate: 'keep',
      remark: stall ? 'the controller is stalled' : 'paused',
    }));
    return {...base, entries: [...deleting, ...kept], stop: {isPaused, victims, findings: cause}};
  }

  const steps = run.possibilities.steps.map((candidates) => [...candidates]);
  const hasUnknown = run.members.some(({freshness}) => freshness.state === 'unknown');
  return {
    ...base,
    entries: [...deleting, ...living],
    steps,
    isTie: steps.some((candidates) => candidates.length > 1),
    isApproximate: hasUnknown || run.mayUpdateInPlace || run.doubts.length > 0 || base.awaitsRemediation,
  };
}

function withChange(assessment: Assessment, {outdatedByChange}: Group): Assessment {
  if (!outdatedByChange?.size) return assessment;
  const freshness = {state: 'outdated', why: 'by this change'} as const;
  const members = assessment.members.map((member) =>
    outdatedByChange.has(member.machine.uid) ? {...member, freshness, isOutdated: true} : member,
  );
  return {...assessment, members, outdatedCount: undefined};
}

function fateOf(machine: Machine, {possibilities, outdated}: ControlPlaneRun): Fate {
  if (possibilities.always.has(machine)) return 'delete';
  if (possibilities.sometimes.has(machine)) return 'maybe';
  return outdated.has(machine) ? 'later' : 'keep';
}

function explainTurn(
  {member, tier}: Turn,
  fate: Fate,
  domains: readonly string[],
  mark: string,
  now: number,
): Pick<Entry, 'reason' | 'standing' | 'remark'> {
  if (tier === 'remediation') {
    return {
      reason: 'remediation',
      standing: `${whyGoesFirst(member.machine)}, and is likely to be deleted first for that`,
    };
  }
  const {machine, freshness, domain} = member;
  const [reasonOfPlace, place] = placeOf(domain, domains);
  // Being up to date says nothing about health, and must not read as if it did.
  const state =
    freshness.state === 'up-to-date'
      ? (nodeTrouble(machine, now) ?? describeFreshness(freshness))
      : describeFreshness(freshness);
  const remark = {
    deleting: undefined,
    delete: tier === MARKED_TIER || tier === MARKED_OUTDATED_TIER ? undefined : place,
    maybe: freshness.state === 'unknown' ? undefined : 'goes in some of the possible sequences',
    later: 'the rollout will replace it',
    keep: 'others go first',
  }[fate];
  return {
    reason: tier.reason ?? reasonOfPlace,
    standing: tier.describe({mark, freshness: state}),
    remark,
  };
}

function placeOf(domain: string | undefined, domains: readonly string[]): [Reason, string] {
  if (domains.length === 0) return ['oldest', 'the oldest goes first'];
  return domain === undefined
    ? ['no-failure-domain', 'in no valid failure domain']
    : ['failure-domain', `oldest in ${domain} at its turn`];
}
