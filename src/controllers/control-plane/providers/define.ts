/** Turns what is particular to one provider's control plane into a Controller. All of them were read, and none was run. */

import type {Finding} from '../../../model/findings.js';
import {nodeAlarm} from '../../../model/health.js';
import type {ObjectType} from '../../../model/kinds.js';
import {type Effect, effectsByRules, notModelled} from '../../../model/manifest-change.js';
import {
  CLUSTER,
  type Cluster,
  conditionOf,
  type ConditionStyle,
  type Group,
  isDeleting,
  type Machine,
  MACHINE,
} from '../../../model/objects.js';
import {leftToOwner} from '../../../model/prospects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {countWhere} from '../../../util/collections.js';
import {listed} from '../../../util/words.js';
import {pauseOf} from '../../annotations.js';
import {type Controller, defineController} from '../../controller.js';
import type {GroupEdit} from '../../edit-rules.js';
import {machinesWith, type Prediction, type ScaleDown} from '../../prediction.js';
import {type Quorum, quorumFindings} from '../../quorum.js';
import {acrossReleases} from '../../release/across-releases.js';
import type {Release} from '../../release/detect.js';
import type {Timeline} from '../../release/provider.js';
import {
  type Assessment,
  awaitsRemediation,
  busyObstacle,
  type Obstacle,
  unmetCondition,
  whyNotStarted,
} from '../assessment.js';
import {type ChoiceRules, memberOf} from '../choice.js';
import {type Freshness, reportedFreshness} from '../freshness.js';
import {atRiskAmong, controlPlaneMachines, controlPlaneReads, isOwnedBy, missingFromControlPlane} from '../members.js';
import {predictControlPlane} from '../predict.js';
import {referredReads} from '../referred-reads.js';
import {controlPlaneEffects, IN_PLACE_FIELDS, JUDGED_FIELDS, scheduledByTime} from '../rollout-triggers.js';
import {type ProviderControlPlane, providerDecoder} from './objects.js';
import {mayHaveOutdated, providerFreshness, reportedOutdatedCount} from './outdated.js';

export interface ProviderRules extends ChoiceRules {
  readonly conditions: ConditionStyle;
  readonly remediates: boolean;
  readonly reportsUpToDate: boolean;
  readonly updatesInPlace?: boolean;
  /** It does nothing unless every control plane Machine of the Cluster has an owner reference to it. */
  readonly needsOwnership: boolean;
  readonly readsFormerTemplate?: boolean;
  readonly keepsLastMember: boolean;
}

export interface ProviderWorld<Rules> {
  readonly snapshot: Snapshot;
  readonly controlPlane: ProviderControlPlane;
  /** Oldest first, those being deleted included. */
  readonly machines: readonly Machine[];
  readonly rules: Rules;
}

interface Particulars<Rules extends ProviderRules> extends Pick<
  Controller,
  'provider' | 'countWrite' | 'ownHook' | 'ignoresMarks' | 'undrained'
> {
  readonly type: ObjectType<ProviderControlPlane>;
  readonly timeline: Timeline<Rules>;
  readonly obstacles: (world: ProviderWorld<Rules>) => Obstacle[];
  readonly quorum: (
    members: readonly Machine[],
    release: Release,
    controlPlane: ProviderControlPlane,
  ) => Omit<Quorum, 'members'>;
  /** Where its strategy changes what counts as outdated. Undefined leaves it to the usual comparison. */
  readonly freshness?: (controlPlane: ProviderControlPlane, machine: Machine) => Freshness | undefined;
  /** Where its strategy leaves outdated members alone, or installs a new version on them. */
  readonly updates?: (controlPlane: ProviderControlPlane) => 'on-delete' | 'version-in-place' | undefined;
  /** Where not every control plane Machine of the Cluster counts. */
  readonly counts?: (machine: Machine) => boolean;
}

export function defineProviderControlPlane<Rules extends ProviderRules>(particulars: Particulars<Rules>): Controller {
  const {
    type,
    timeline,
    provider,
    countWrite,
    ownHook,
    ignoresMarks,
    undrained,
    updates,
    counts = () => true,
  } = particulars;
  const members = (snapshot: Snapshot, group: Group): Machine[] => controlPlaneMachines(snapshot, group).filter(counts);
  return defineController<ProviderControlPlane>({
    type,
    role: 'control-plane',
    decoders: [providerDecoder(type)],
    reads: {
      isRequired: false,
      members: controlPlaneReads,
      inputs: referredReads(
        ({groups}, known) =>
          groups
            .filter((group) => mayHaveOutdated(known, group))
            .flatMap((group) => members(known, group).filter((machine) => !reportedFreshness(group, machine))),
        ({infrastructureRef}) => [infrastructureRef],
      ),
    },
    provider,
    countWrite,
    templateField: 'machineTemplate',
    goesOneAtATime: true,
    ownHook,
    ignoresMarks,
    undrained,
    // Dumps and Roles that were made before these kinds were modelled leave them out.
    hasOpaqueStandIn: true,
    members,
    quorum: (snapshot, group, release) => {
      const machines = members(snapshot, group);
      return {members: machines, ...particulars.quorum(machines, release, group)};
    },
    creation: {templates: ({infrastructureTemplate}) => [infrastructureTemplate ?? []].flat()},
    needs: [MACHINE, CLUSTER],
    whatIsMissing: missingFromControlPlane,
    markRules: (range) => timeline.rulesDuring(range),
    // Most of them accept 0, and all of them an even count.
    whyInvalid: (_, replicas) => (replicas === 0 ? 'a control plane needs at least one Machine' : undefined),
    nextSmallerCount: ({replicas}) => Math.max(replicas - 1, 1),
    edits: {
      effects: (change) => [
        ...effectsInEach(
          timeline.rulesDuring(change.release.range),
          change,
          updates?.(change.after) !== 'version-in-place',
        ),
        ...effectsByRules(change.edit, [['nothing', ...JUDGED_FIELDS, ...IN_PLACE_FIELDS]]),
      ],
      pace: (group) => (updates?.(group) === 'on-delete' ? 'on-delete' : {atATime: 1}),
      templates: ({infrastructureTemplate}) => [infrastructureTemplate],
    },
    unattended: {
      remediate: (_, failing) => failing.map(leftToOwner),
      scheduled: ({snapshot, group}) => scheduledByTime(members(snapshot, group), group.rolloutAfter, snapshot.now),
      whyNoRollout: (group) =>
        updates?.(group) === 'on-delete' ? 'it is replaced only when someone deletes it' : undefined,
    },
    atRisk: (scaleDown) => atRiskAmong(members(scaleDown.snapshot, scaleDown.group), scaleDown),
    predict: (scaleDown) => {
      const {snapshot, group: controlPlane, release, desired} = scaleDown;
      const machines = members(snapshot, controlPlane);
      const prediction = acrossReleases(timeline, release, (rules) =>
        predictControlPlane({...scaleDown, desired: Math.max(desired, Number(rules.keepsLastMember))}, (cluster) =>
          assess({snapshot, controlPlane, machines, rules}, cluster, release, particulars),
        ),
      );
      return {...prediction, findings: [...prediction.findings, ...survivorsQuorum(scaleDown, prediction)]};
    },
  });
}

/** A rollout is sure only if every release that may be running reads the field that starts it. */
function effectsInEach(
  rules: readonly ProviderRules[],
  change: GroupEdit<ProviderControlPlane>,
  rollsOnVersion: boolean,
): Effect[] {
  const outcomes = [...new Set(rules.map(({readsFormerTemplate}) => readsFormerTemplate))].map((isFormer) => {
    const asRead = (group: ProviderControlPlane): ProviderControlPlane =>
      isFormer ? {...group, infrastructureTemplate: group.formerTemplate ?? group.infrastructureTemplate} : group;
    return controlPlaneEffects({...change, before: asRead(change.before), after: asRead(change.after)}, rollsOnVersion);
  });
  if (outcomes.every((effects) => effects.length > 0)) return outcomes[0] ?? [];
  return outcomes.flat().length > 0 ? [notModelled(change.edit, change.edit.differences)] : [];
}

function assess<Rules extends ProviderRules>(
  world: ProviderWorld<Rules>,
  cluster: Cluster,
  {featureGates}: Release,
  {obstacles, freshness}: Particulars<Rules>,
): Assessment {
  const {snapshot, controlPlane, machines, rules} = world;
  const living = machines.filter((machine) => !isDeleting(machine));
  const members = living.map((machine) => {
    const state =
      freshness?.(controlPlane, machine) ?? providerFreshness(snapshot, controlPlane, machine, rules.reportsUpToDate);
    return memberOf(machine, cluster, rules, state, conditionOf(machine, rules.conditions, 'Ready')?.status !== 'True');
  });
  // None of them adopts a Machine.
  const strangers = rules.needsOwnership ? machines.filter((machine) => !isOwnedBy(controlPlane, machine)) : [];
  const needsCount =
    members.some(({freshness}) => freshness.state === 'unknown') &&
    !living.some((machine) => freshness?.(controlPlane, machine)) &&
    !pauseOf(snapshot, controlPlane);
  return {
    rules,
    members,
    deleting: machines.filter(isDeleting),
    outdatedCount: needsCount ? reportedOutdatedCount(controlPlane, members.length) : undefined,
    obstacles: obstacles(world),
    awaitingRemediation:
      rules.remediates && living.length > 1 ? living.filter((one) => awaitsRemediation(one, rules.conditions)) : [],
    // Their orders differ, and RKE2's is not a consistent one.
    remediatesInAnyOrder: true,
    updatesInPlace: rules.updatesInPlace === true && featureGates.InPlaceUpdates === true,
    stall:
      whyNotStarted(controlPlane, cluster) ??
      (strangers.length > 0 ? `it does not own ${listed(strangers)}` : undefined),
    doubts: [],
  };
}

/** Unlike kubeadm's, these controllers take any count, so what is left of etcd has to be said. */
function survivorsQuorum({desired}: ScaleDown, {entries}: Prediction): Finding[] {
  if (machinesWith(entries, 'delete', 'maybe').length === 0) return [];
  const ailing = machinesWith(entries, 'maybe', 'later', 'keep').filter(
    (machine) => machine.hasFailure || nodeAlarm(machine),
  );
  return quorumFindings(
    countWhere(entries, ({fate}) => fate !== 'deleting'),
    desired,
    ailing,
  );
}

/** These conditions must be True on every member but the chosen one. Upstream: `preflightChecks` of RKE2 and k3s. */
export function unmetPreflight({machines, rules}: ProviderWorld<ProviderRules>, types: readonly string[]): Obstacle[] {
  return machines.flatMap((machine) => {
    const problem = unmetCondition(machine, rules.conditions, types);
    return (
      busyObstacle(machine, rules.updatesInPlace === true) ?? (problem ? [{machine, problem, sparesItself: true}] : [])
    );
  });
}
