import {LEGACY_MARK_KEY, MARK_KEY, type MarkRules} from '../../model/marks.js';
import type {ConditionStyle} from '../../model/objects.js';
import {Timeline} from '../release/provider.js';

export type UnhealthySign = 'no-node' | 'failure' | 'node-unhealthy' | 'node-unknown' | 'health-check-failed';

/** A deleting Machine always scores 100. Under Oldest and Newest, `unhealthy` is also the ceiling of the age score. */
export interface Scores {
  readonly marked: number;
  readonly updating?: number;
  readonly unhealthy: number;
}

export interface WorkerRules extends MarkRules {
  readonly conditions: ConditionStyle;
  readonly countsDeleting: boolean;
  readonly unhealthySigns: readonly UnhealthySign[];
  readonly randomScores: Scores;
  readonly ageScores: Scores;
  readonly breaksTiesByName: boolean;
  readonly creationDisabledBy: 'nothing' | 'any-value' | 'true';
  readonly moves: 'none' | 'ready-only' | 'deleting-flagged';

  /** The conditions that must all be False for a MachineSet to remediate a Machine. None: it never does. */
  readonly remediationFlags: readonly string[];
  readonly remediationFollowsDeployment: boolean;
  readonly remediationInFlight: {readonly status: string; readonly reason?: string};
  readonly remediationHasTotalOrder: boolean;
  readonly preflightChecks: 'none' | 'off-by-default' | 'on-by-default';

  readonly preflightFollowsTopology: boolean;
  readonly templateComparison: 'whole' | 'spec' | 'identity';
  readonly currentSetOrder: 'creation' | 'size';
  readonly rolloutAfterKeeps: 'all' | 'at-or-after' | 'after';
  readonly orderReaches: 'no-set' | 'current-if-given' | 'current' | 'all';
  readonly surgeCountsMachines: boolean;
  readonly arithmetic: 'direct' | 'planned';
  readonly onDeleteOrder: 'creation' | 'size';
  readonly deletingStaysAvailable: boolean;
  readonly crashesPausedWithoutCurrentSet: boolean;
  readonly saturationNeedsAnnotation: boolean;
  readonly proportionBaseResetFor: 'no-set' | 'current' | 'all';
}

/** The MachineSet and MachineDeployment controllers, from v0.3.0. */
export const WORKER_RULES = new Timeline<WorkerRules>(
  {
    markKeys: [LEGACY_MARK_KEY],
    conditions: 'oldStyle',
    countsDeleting: false,
    unhealthySigns: ['failure'],
    randomScores: {marked: 50, unhealthy: 50},
    ageScores: {marked: 100, unhealthy: 100},
    breaksTiesByName: false,
    creationDisabledBy: 'nothing',
    moves: 'none',
    remediationFlags: [],
    remediationFollowsDeployment: false,
    remediationInFlight: {status: 'True'},
    remediationHasTotalOrder: false,
    preflightChecks: 'none',
    preflightFollowsTopology: false,
    templateComparison: 'whole',
    currentSetOrder: 'creation',
    rolloutAfterKeeps: 'all',
    orderReaches: 'no-set',
    surgeCountsMachines: false,
    arithmetic: 'direct',
    onDeleteOrder: 'creation',
    deletingStaysAvailable: true,
    crashesPausedWithoutCurrentSet: false,
    saturationNeedsAnnotation: true,
    proportionBaseResetFor: 'no-set',
  },
  [
    ['v0.3.4', {markKeys: [MARK_KEY, LEGACY_MARK_KEY]}],
    ['v0.3.7', {unhealthySigns: ['no-node', 'failure'], remediationFlags: ['OwnerRemediated']}],
    [
      'v0.4.0',
      {
        markKeys: [MARK_KEY],
        countsDeleting: true,
        creationDisabledBy: 'any-value',
        orderReaches: 'current-if-given',
        surgeCountsMachines: true,
      },
    ],
    ['v1.1.0', {unhealthySigns: ['no-node', 'failure', 'node-unhealthy', 'node-unknown']}],
    ['v1.2.0', {breaksTiesByName: true}],
    [
      'v1.4.0',
      {
        templateComparison: 'spec',
        currentSetOrder: 'size',
        rolloutAfterKeeps: 'at-or-after',
        orderReaches: 'current',
        onDeleteOrder: 'size',
        saturationNeedsAnnotation: false,
        proportionBaseResetFor: 'current',
      },
    ],
    ['v1.5.0', {preflightChecks: 'off-by-default'}],
    ['v1.5.8', {ageScores: {marked: 75, unhealthy: 50}}],
    ['v1.6.0', {ageScores: {marked: 100, unhealthy: 100}}],
    ['v1.6.4', {ageScores: {marked: 75, unhealthy: 50}}],
    [
      'v1.7.4',
      {
        unhealthySigns: ['no-node', 'failure', 'node-unhealthy', 'health-check-failed'],
        remediationFollowsDeployment: true,
      },
    ],
    ['v1.8.0', {rolloutAfterKeeps: 'after'}],
    [
      'v1.9.0',
      {
        randomScores: {marked: 75, unhealthy: 50},
        remediationFlags: ['OwnerRemediated', 'HealthCheckSucceeded'],
        preflightChecks: 'on-by-default',
        templateComparison: 'identity',
      },
    ],
    ['v1.9.11', {rolloutAfterKeeps: 'at-or-after'}],
    ['v1.10.0', {rolloutAfterKeeps: 'after', remediationHasTotalOrder: true, preflightFollowsTopology: true}],
    ['v1.10.5', {rolloutAfterKeeps: 'at-or-after'}],
    [
      'v1.11.0',
      {
        conditions: 'newStyle',
        unhealthySigns: ['no-node', 'node-unhealthy', 'health-check-failed'],
        remediationInFlight: {status: 'False', reason: 'MachineDeleting'},
        deletingStaysAvailable: false,
      },
    ],
    [
      'v1.12.0',
      {
        randomScores: {marked: 80, updating: 75, unhealthy: 50},
        ageScores: {marked: 80, updating: 75, unhealthy: 50},
        creationDisabledBy: 'true',
        moves: 'ready-only',
        orderReaches: 'all',
        arithmetic: 'planned',
        onDeleteOrder: 'creation',
        crashesPausedWithoutCurrentSet: true,
        proportionBaseResetFor: 'all',
      },
    ],
    ['v1.13.4', {moves: 'deleting-flagged'}],
    ['v1.14.0', {crashesPausedWithoutCurrentSet: false}],
  ],
);
