/** What a controller makes of an edit of its own group. */

import {CORE_GROUP} from '../model/kinds.js';
import {
  type CountEffect,
  type Edit,
  type Effect,
  effectsByRules,
  fieldsOf,
  type Proposal,
} from '../model/manifest-change.js';
import type {Group, Machine, Reference} from '../model/objects.js';
import type {StringMap} from '../util/json.js';
import {formatTime} from '../util/time.js';
import {releases} from '../util/version.js';
import type {Release} from './release/detect.js';

export interface GroupEdit<G extends Group = Group> {
  readonly edit: Edit;
  readonly before: G;
  readonly after: G;
  readonly proposal: Proposal;
  readonly release: Release;
}

export interface EditRules<G extends Group> {
  /** Everything but the count. */
  readonly effects: (edit: GroupEdit<G>) => Effect[];
  /** How a rollout goes at this count. Without this, outdated Machines are left as they are. */
  readonly pace?: (group: G, replicas: number) => Pace;
  /** The templates that it makes Machines from. */
  readonly templates?: (group: G) => readonly (Reference | undefined)[];
  /** Its provider may replace Machines when one of those is edited. The others compare a template by its name alone. */
  readonly followsTemplates?: boolean;
  /** Before this release, Machines whose template is gone are never replaced. */
  readonly outlivesTemplateFrom?: string;
  /** The group with its own pause of rollouts lifted. */
  readonly resumed?: (group: G) => G;
  /** Its Machines stay when the group itself is deleted. */
  readonly leavesMachines?: boolean;
  /** From this release, a count that is dropped stays within the autoscaler's bounds instead of falling to 1. */
  readonly clampsDroppedCountFrom?: string;
}

/** `on-delete`: a Machine is replaced only when someone deletes it. `unknown`: the provider decides. */
export type Pace = {readonly atATime: number} | 'on-delete' | 'unknown';

export function fieldsOfReferences(outer: string, references: string): string[] {
  return fieldsOf(outer, references).flatMap((reference) =>
    fieldsOf(reference, 'apiGroup apiVersion kind name namespace'),
  );
}

/** What a group of workers may change without losing a Machine, beside its count and its template. */
export const OF_WORKERS = [
  'metadata',
  ...fieldsOf('spec', 'replicas deletion deletePolicy minReadySeconds machineNaming machineNamingStrategy'),
];

/** For a group whose template only ever shapes the Machines that it makes next. */
export const NO_ROLLOUTS: Pick<EditRules<Group>, 'effects'> = {
  effects: ({edit}) => effectsByRules(edit, [['nothing', ...OF_WORKERS, 'spec.template']]),
};

/** For a group that may replace its Machines after an edit of any but these fields, by rules that are not modelled. */
export function rollsByItsOwnRules(...harmless: readonly string[]): Pick<EditRules<Group>, 'effects' | 'pace'> {
  return {effects: ({edit}) => effectsByRules(edit, [['nothing', 'metadata', ...harmless]]), pace: () => 'unknown'};
}

/** A new time starts a rollout when it comes, even if that is later. It spares the Machines made after it. */
export function forcedRollout(
  edit: Edit,
  from: number | undefined,
  to: number | undefined,
  madeAt: (machine: Machine) => number | undefined,
): Effect[] {
  if (to === undefined || to === from) return [];
  const field =
    edit.differences.find((one) => /(rollout\.?|upgrade)after$/i.test(one.field))?.field ?? 'spec.rolloutAfter';
  const difference = {field, from: from === undefined ? undefined : formatTime(from), to: formatTime(to)};
  return [{edit, type: 'rollout', difference, spares: (machine) => (madeAt(machine) ?? 0) > to}];
}

/**
 * What fills in a count that is absent. `annotations` are those that the group has by then.
 * Upstream: `calculateMachineDeploymentReplicas`, and its twins for the other kinds.
 */
export function defaultedCount(
  group: Group,
  annotations: StringMap,
  rules: Pick<EditRules<Group>, 'clampsDroppedCountFrom'>,
  {range}: Release,
): Pick<CountEffect, 'replicas' | 'doubt'> {
  const bound = (side: string): number =>
    Number(annotations[`${CORE_GROUP}/cluster-api-autoscaler-node-group-${side}-size`]);
  const clamped = Math.min(Math.max(group.replicas, bound('min')), bound('max'));
  const since = rules.clampsDroppedCountFrom;
  if (since === undefined || Number.isNaN(clamped) || range.to < releases(since).from) return {replicas: 1};
  if (range.from >= releases(since).from) return {replicas: clamped};
  const doubt = `From Cluster API ${since}, the autoscaler's annotations would keep the count at ${clamped}. State the release with --capi-version.`;
  return {replicas: 1, doubt};
}
