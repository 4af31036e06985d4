import type {Inventory} from '../../model/inventory.js';
import {ANNOTATION} from '../../model/keys.js';
import {groupKindOf} from '../../model/kinds.js';
import {upToDateReport, type KubeadmControlPlane, type Machine, type TemplateMetadata} from '../../model/objects.js';
import type {Gap} from '../../model/snapshot.js';
import {containsAll} from '../../util/json.js';
import {
  compareClusterConfiguration,
  compareNodeConfiguration,
  compareWholeConfiguration,
  type Match,
} from './kubeadm-config.js';
import type {KubeadmRules} from './rules.js';

export type OutdatedCause =
  'rollout-time' | 'certificates' | 'reported' | 'version' | 'infrastructure' | 'template-metadata' | 'kubeadm-config';

export type Freshness =
  | {readonly state: 'up-to-date'; readonly isReported: boolean}
  | {readonly state: 'outdated'; readonly cause: OutdatedCause; readonly detail?: string | undefined}
  /** Without gaps, everything was read and the comparison still cannot be reproduced. */
  | {readonly state: 'unknown'; readonly gaps: readonly Gap[]};

interface Subject {
  readonly inventory: Inventory;
  readonly controlPlane: KubeadmControlPlane;
  readonly rules: KubeadmRules;
}

const DAY = 86_400_000;

const outdated = (cause: OutdatedCause, detail?: string): Freshness => ({state: 'outdated', cause, detail});

export function freshnessOf(subject: Subject, machine: Machine): Freshness {
  const {inventory, controlPlane, rules} = subject;
  const {now} = inventory.snapshot;
  const {rolloutAfter = Infinity, certificateWindowDays} = controlPlane;

  // These two follow the clock, so the controller's report can lag behind them.
  if ((machine.createdAt ?? 0) < rolloutAfter && rolloutAfter < now) return outdated('rollout-time');
  const renewBy = rules.checksCertificates && certificateWindowDays ? now + certificateWindowDays * DAY : -Infinity;
  if (renewBy > (machine.certificatesExpireAt ?? Infinity)) return outdated('certificates');

  const report = rules.reportsUpToDate ? upToDateReport(controlPlane, machine) : undefined;
  if (!report) return recompute(subject, machine);
  const isOutdated = report.status === 'False' && report.reason !== 'Updating';
  return isOutdated ? outdated('reported', report.message) : {state: 'up-to-date', isReported: true};
}

function recompute({inventory, controlPlane, rules}: Subject, machine: Machine): Freshness {
  if (machine.version !== controlPlane.version) {
    return outdated('version', `${machine.version ?? 'no version'}, not ${controlPlane.version ?? ''}`);
  }
  if (rules.comparison === 'hash') return {state: 'unknown', gaps: []};

  const {namespace, infrastructureRef, configRef} = machine;
  const infrastructure = infrastructureRef && inventory.infrastructureMachine(namespace, infrastructureRef);
  const config = configRef && inventory.get('KubeadmConfig', namespace, configRef.name);
  const template = controlPlane.infrastructureTemplate;
  const [clonedName, clonedKind] = [ANNOTATION.clonedFromName, ANNOTATION.clonedFromGroupKind].map(
    (key) => infrastructure?.annotations[key],
  );
  const isCloned = clonedName !== undefined && clonedKind !== undefined;
  if (isCloned && template && (clonedName !== template.name || clonedKind !== groupKindOf(template))) {
    return outdated('infrastructure', `${clonedName}, not ${template.name}`);
  }

  const lacksTemplateMetadata = (object: TemplateMetadata | undefined): boolean =>
    object !== undefined &&
    !(['labels', 'annotations'] as const).every((map) => containsAll(object[map], controlPlane.templateMetadata[map]));
  if (
    rules.comparesTemplateMetadata &&
    [machine, config, isCloned ? infrastructure : undefined].some(lacksTemplateMetadata)
  ) {
    return outdated('template-metadata');
  }

  const wanted = controlPlane.kubeadmConfig;
  const annotation = machine.annotations[ANNOTATION.clusterConfiguration];
  const matches: (Match | undefined)[] =
    rules.comparison === 'config'
      ? [config && compareWholeConfiguration(wanted, config.spec, controlPlane.version, rules)]
      : [
          annotation === undefined ? undefined : compareClusterConfiguration(wanted, annotation, rules),
          config && compareNodeConfiguration(wanted, config.spec, rules),
        ];
  if (matches.includes('differs')) return outdated('kubeadm-config');

  // An object that does not exist matches. One that was not read may well differ.
  const gaps = [infrastructureRef, configRef].flatMap((ref) => (ref && inventory.gap(ref)) ?? []);
  return gaps.length > 0 || matches.includes('unclear')
    ? {state: 'unknown', gaps}
    : {state: 'up-to-date', isReported: false};
}
