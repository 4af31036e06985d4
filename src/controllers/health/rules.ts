import type {ConditionStyle} from '../../model/objects.js';
import {Timeline} from '../release/provider.js';

export interface HealthRules {
  readonly conditions: ConditionStyle;
  /** The annotation `remediate-machine` fails a check. */
  readonly takesRequests: boolean;
  /** The start-up timeout counts from the Machine's last step. */
  readonly restartsClock: boolean;
  readonly failsOnFailure: boolean;
  readonly checksMachineConditions: boolean;
  /** The conditions that are all False on a Machine whose owner is to delete it. */
  readonly flag: readonly string[];
}

/** The MachineHealthCheck controller. Upstream: `needsRemediation` and `isAllowedRemediation`. */
export const HEALTH_RULES = new Timeline<HealthRules>(
  {
    conditions: 'oldStyle',
    takesRequests: false,
    restartsClock: false,
    failsOnFailure: true,
    checksMachineConditions: false,
    flag: [],
  },
  [
    ['v0.3.7', {flag: ['OwnerRemediated']}],
    ['v1.7.0', {takesRequests: true}],
    ['v1.7.4', {restartsClock: true}],
    ['v1.9.0', {flag: ['OwnerRemediated', 'HealthCheckSucceeded']}],
    ['v1.11.0', {conditions: 'newStyle', failsOnFailure: false}],
    ['v1.12.0', {checksMachineConditions: true}],
  ],
);

/** Its check deletes a Machine itself, with no flag. */
export const OPENSHIFT_HEALTH_RULES: HealthRules = {
  conditions: 'oldStyle',
  takesRequests: false,
  restartsClock: true,
  failsOnFailure: true,
  checksMachineConditions: false,
  flag: [],
};
