import type {ConditionStyle} from '../../../model/objects.js';
import {ANNOTATION} from '../../../model/keys.js';
import {hasAnnotation} from '../../../model/objects.js';
import {MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_TIER, type ChoiceRules, type Tier} from '../choice.js';
import {MARK_KEY} from '../../../model/marks.js';
import {Timeline} from '../../release/provider.js';

/** The earliest releases write their choice on the Machine and stick to it. */
export const CHOSEN_TIER: Tier = {
  reason: 'already-chosen',
  includes: ({machine}) => hasAnnotation(machine, ANNOTATION.chosenForScaleDown),
  describe: () => 'already chosen by the controller',
  ignoresDomains: true,
};

/** Upstream: `UnhealthyMachinesWithUnhealthyControlPlaneComponents`. */
const OUTDATED_AILING_TIER: Tier = {
  reason: 'outdated-unhealthy',
  includes: ({isOutdated, isAiling}) => isOutdated && isAiling,
  describe: ({freshness}) => `${freshness} with a failed component`,
};

export interface KubeadmRules extends ChoiceRules {
  readonly conditions: ConditionStyle;
  readonly roleLabelMustBeEmpty: boolean;
  readonly refusesMixedOwnership: boolean;

  readonly updatesInPlace: boolean;

  /** `hash` is of the controller's in-memory spec, which no client can reproduce. */
  readonly comparison: 'hash' | 'annotation' | 'converted-annotation' | 'config';
  readonly isComparisonRecorded: boolean;
  readonly reportsUpToDate: boolean;
  readonly checksCertificates: boolean;
  readonly comparesTemplateMetadata: boolean;
  readonly comparesDns: boolean;
  readonly comparesHealthCheckTimeout: boolean;
  readonly fillsDefaults: boolean;
  /** The Kubernetes minor release from which ControlPlaneKubeletLocalMode is no longer added. */
  readonly localModeUntil: number;

  readonly componentChecks: 'live-probe' | 'all' | 'others';
  readonly topologyCheck: 'none' | 'version' | 'version-or-step';
  readonly remediates: boolean;
  readonly remediatesFirst: readonly ('requested' | 'no-node' | 'components' | 'labels-and-taints')[];
}

/** The KubeadmControlPlane controller, from v0.3.0. */
export const KUBEADM_RULES = new Timeline<KubeadmRules>(
  {
    markKeys: [],
    conditions: 'oldStyle',
    roleLabelMustBeEmpty: false,
    refusesMixedOwnership: false,
    tiers: [OUTDATED_TIER, CHOSEN_TIER],
    domainRanking: ['eligible'],
    updatesInPlace: false,
    comparison: 'hash',
    isComparisonRecorded: false,
    reportsUpToDate: false,
    checksCertificates: false,
    comparesTemplateMetadata: false,
    comparesDns: true,
    comparesHealthCheckTimeout: true,
    fillsDefaults: false,
    localModeUntil: Infinity,
    componentChecks: 'live-probe',
    topologyCheck: 'none',
    remediates: false,
    remediatesFirst: [],
  },
  [
    ['v0.3.4', {tiers: [OUTDATED_TIER], domainRanking: ['all']}],
    ['v0.3.7', {comparison: 'annotation', refusesMixedOwnership: true}],
    ['v0.3.11', {componentChecks: 'all', remediates: true}],
    ['v0.3.12', {componentChecks: 'others'}],
    ['v0.3.13', {markKeys: [MARK_KEY], tiers: [MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_TIER]}],
    ['v0.4.0', {comparesTemplateMetadata: true}],
    ['v1.2.0', {fillsDefaults: true}],
    ['v1.3.0', {checksCertificates: true}],
    ['v1.4.0', {comparesTemplateMetadata: false, isComparisonRecorded: true}],
    ['v1.5.8', {comparesDns: false}],
    ['v1.6.0', {comparesDns: true}],
    ['v1.6.4', {comparesDns: false, tiers: [MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_AILING_TIER, OUTDATED_TIER]}],
    ['v1.7.0', {remediatesFirst: ['no-node']}],
    ['v1.9.0', {reportsUpToDate: true}],
    ['v1.9.2', {domainRanking: ['eligible', 'all']}],
    ['v1.9.5', {remediatesFirst: ['no-node', 'components']}],
    ['v1.10.0', {topologyCheck: 'version', remediatesFirst: ['requested', 'no-node', 'components']}],
    ['v1.11.0', {conditions: 'newStyle', comparison: 'converted-annotation'}],
    ['v1.11.4', {comparesHealthCheckTimeout: false}],
    ['v1.12.0', {comparison: 'config', topologyCheck: 'version-or-step', updatesInPlace: true}],
    ['v1.12.2', {localModeUntil: 36}],
    [
      'v1.13.0',
      {roleLabelMustBeEmpty: true, remediatesFirst: ['requested', 'no-node', 'components', 'labels-and-taints']},
    ],
  ],
);
