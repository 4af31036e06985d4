import {ANNOTATION} from '../../../model/keys.js';
import type {Machine, TemplateMetadata} from '../../../model/objects.js';
import {containsAll} from '../../../util/json.js';
import {DAY} from '../../../util/time.js';
import {
  clonedFrom,
  madeFromOtherTemplate,
  reportedFreshness,
  runsOtherVersion,
  UP_TO_DATE,
  type Freshness,
} from '../freshness.js';
import {
  compareClusterConfiguration,
  compareNodeConfiguration,
  compareWholeConfiguration,
  type Match,
} from './kubeadm-config.js';
import {KUBEADM_CONFIG} from './objects.js';
import type {KubeadmWorld} from './membership.js';

const CONFIG_DIFFERS: Freshness = {
  state: 'outdated',
  why: 'its kubeadm configuration differs',
  caveat: 'This rests on comparing kubeadm configurations, which a client cannot do exactly as the controller does.',
};

const byClock = (why: string): Freshness => ({state: 'outdated', why, followsClock: true});

/** Upstream: `UpToDate` in filters.go. */
export function freshnessOf(world: KubeadmWorld, machine: Machine): Freshness {
  const {snapshot, controlPlane, rules} = world;
  const {now} = snapshot;
  const {rolloutAfter = Infinity, certificateWindowDays} = controlPlane;

  // These two follow the clock, so the controller's report can lag behind them.
  if ((machine.createdAt ?? 0) < rolloutAfter && rolloutAfter < now) return byClock('created before the rollout time');
  const renewBy = rules.checksCertificates && certificateWindowDays ? now + certificateWindowDays * DAY : -Infinity;
  if (renewBy > (machine.certificatesExpireAt ?? Infinity)) return byClock('its certificates expire soon');

  return (rules.reportsUpToDate ? reportedFreshness(controlPlane, machine) : undefined) ?? recompute(world, machine);
}

/** Upstream: `matchesMachineSpec`. */
function recompute({snapshot, controlPlane, rules}: KubeadmWorld, machine: Machine): Freshness {
  if (machine.version !== controlPlane.version) return runsOtherVersion(controlPlane, machine);
  if (rules.comparison === 'hash') return {state: 'unknown', gaps: []};

  const {namespace, infrastructureRef, configRef} = machine;
  const infrastructure = infrastructureRef && snapshot.get(infrastructureRef, namespace, infrastructureRef.name);
  const config = configRef && snapshot.get(KUBEADM_CONFIG, namespace, configRef.name);
  const byTemplate = madeFromOtherTemplate(infrastructure, controlPlane.infrastructureTemplate);
  if (byTemplate) return byTemplate;

  const lacksTemplateMetadata = (object: TemplateMetadata | undefined): boolean =>
    object !== undefined &&
    !(['labels', 'annotations'] as const).every((map) => containsAll(object[map], controlPlane.templateMetadata[map]));
  if (
    rules.comparesTemplateMetadata &&
    [machine, config, clonedFrom(infrastructure) ? infrastructure : undefined].some(lacksTemplateMetadata)
  ) {
    return {state: 'outdated', why: "lacks the template's labels or annotations"};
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
  if (matches.includes('differs')) return CONFIG_DIFFERS;

  // An object that does not exist matches. One that was not read may well differ.
  const gaps = [infrastructureRef, configRef].flatMap((ref) => (ref && snapshot.gap(ref)) ?? []);
  return gaps.length > 0 || matches.includes('unclear') ? {state: 'unknown', gaps} : UP_TO_DATE;
}
