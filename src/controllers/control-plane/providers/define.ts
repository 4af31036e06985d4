/** Turns what is particular to one provider's control plane into a Controller. */

import {type Finding, finding} from '../../../model/findings.js';
import {hasLostInfrastructure, nodeAlarm} from '../../../model/health.js';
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
import {leftToOwner, type Prospect, weakened} from '../../../model/prospects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {countWhere} from '../../../util/collections.js';
import {listed} from '../../../util/words.js';
import {pauseOf} from '../../annotations.js';
import {type Controller, defineController} from '../../controller.js';
import type {GroupEdit} from '../../edit-rules.js';
import {machinesWith, type Prediction, type ScaleDown} from '../../prediction.js';
import {type Quorum, quorumFindings, unmetCondition} from '../../quorum.js';
import {acrossReleases} from '../../release/across-releases.js';
import type {Release} from '../../release/detect.js';
import type {Timeline} from '../../release/provider.js';
import {type Assessment, awaitsRemediation, busyObstacle, type Obstacle, whyNotStarted} from '../assessment.js';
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
  /** It deletes a member whose infrastructure machine is gone, whatever the count. */
  readonly dropsHostless?: boolean;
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
  /** Two sentences, if the deletion of this member would never end: why, and what to do. */
  readonly whyStuck?: (member: Machine, members: readonly Machine[], release: Release) => string | undefined;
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
    whyStuck,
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
      const quorum = particulars.quorum(machines, release, group);
      return {
        ...quorum,
        members: machines,
        whyUnsafe: (member) => whyStuck?.(member, machines, release) ?? quorum.whyUnsafe(member),
      };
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
      remediate: ({release}, failing) =>
        failing.map((one) =>
          timeline.rulesDuring(release.range).some(({remediates}) => remediates)
            ? leftToOwner(one)
            : weakened(one, 'held', 'its control plane does not remediate'),
        ),
      scheduled: ({snapshot, group, release}) => [
        ...(timeline.rulesDuring(release.range).some(({dropsHostless}) => dropsHostless)
          ? members(snapshot, group).filter(isHostless).map(hostlessProspect)
          : []),
        ...scheduledByTime(members(snapshot, group), group.rolloutAfter, snapshot.now),
      ],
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
      const stuck = machinesWith(prediction.entries, 'deleting', 'delete', 'maybe').flatMap((machine) => {
        const why = whyStuck?.(machine, machines, release);
        return why ? finding('error', 'deletion-held', why, {machines: [machine]}) : [];
      });
      return {...prediction, findings: [...prediction.findings, ...stuck, ...survivorsQuorum(scaleDown, prediction)]};
    },
  });
}

const isHostless = (machine: Machine): boolean => !isDeleting(machine) && hasLostInfrastructure(machine);

function hostlessProspect(machine: Machine): Prospect {
  return {
    machine,
    cause: 'rollout',
    state: 'possible',
    why: 'its infrastructure machine is gone',
    hold: 'it has to leave etcd first',
  };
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
  const goesFirst = (machine: Machine): boolean =>
    (rules.remediates && living.length > 1 && awaitsRemediation(machine, rules.conditions)) ||
    (rules.dropsHostless === true && isHostless(machine));
  const found = obstacles(world);
  return {
    rules,
    members,
    deleting: machines.filter(isDeleting),
    outdatedCount: needsCount ? reportedOutdatedCount(controlPlane, members.length) : undefined,
    obstacles: found,
    probesWorkload: found.length === 0 && haveNoNodes(living),
    awaitingRemediation: living.filter(goesFirst),
    // Their orders differ, and RKE2's is not a consistent one.
    remediatesInAnyOrder: true,
    updatesInPlace: rules.updatesInPlace === true && featureGates.InPlaceUpdates === true,
    stall:
      whyNotStarted(controlPlane, cluster) ??
      (strangers.length > 0 ? `it does not own ${listed(strangers)}` : undefined),
    doubts: [],
  };
}

/** A control plane can run without kubelets. Then only its controller sees how its members are. */
export function haveNoNodes(members: readonly Machine[]): boolean {
  return members.length > 0 && members.every(({node}) => node === undefined);
}

/** Unlike kubeadm's, these controllers take any count, so what is left of etcd has to be said. */
function survivorsQuorum({desired}: ScaleDown, {entries}: Prediction): Finding[] {
  if (machinesWith(entries, 'delete', 'maybe').length === 0) return [];
  if (haveNoNodes(entries.map(({machine}) => machine)))
    return [
      finding(
        'warning',
        'quorum-lost',
        'These members have no Nodes, so the health of etcd cannot be seen, and it may lose its quorum when it shrinks.',
      ),
    ];
  const ailing = machinesWith(entries, 'maybe', 'later', 'keep').filter(
    (machine) => machine.hasFailure || hasLostInfrastructure(machine) || nodeAlarm(machine),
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
