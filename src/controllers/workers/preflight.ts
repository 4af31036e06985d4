/** The checks that hold back a MachineSet's new Machines and its remediation, but never a scale-down. */

import {ANNOTATION} from '../../model/keys.js';
import {valueAt} from '../../util/json.js';
import {minorOf, parseVersion} from '../../util/version.js';
import {listedIn} from '../annotations.js';
import type {Templated} from './objects.js';
import type {WorkerWorld} from './world.js';

const MAX_SKEW = 3;

/** Says which fails first, to complete "because ...". A control plane that was not read passes. Upstream: `runPreflightChecks`. */
export function failedPreflight(
  {rules, snapshot, featureGates}: Pick<WorkerWorld, 'rules' | 'snapshot' | 'featureGates'>,
  set: Templated,
): string | undefined {
  const isOn = featureGates.MachineSetPreflightChecks ?? rules.preflightChecks === 'on-by-default';
  const cluster = snapshot.clusterOf(set);
  const reference = cluster?.controlPlaneRef;
  const {version, runningVersion} = (reference && snapshot.get(reference, set.namespace, reference.name)) ?? {};
  if (rules.preflightChecks === 'none' || !isOn || !cluster || !version) return undefined;

  const numberOf = (name: string): number => parseVersion(name)?.from ?? 0;
  const own = set.version ?? version;
  const behind = minorOf(numberOf(version)) - minorOf(numberOf(own));
  const wanted = rules.preflightFollowsTopology ? cluster.topology?.version : undefined;
  const isAwaitingUpgrade = wanted && wanted !== version && cluster.annotations[ANNOTATION.upgradeStep] !== version;
  const isKubeadm = valueAt(set.templateSpec, 'bootstrap', 'configRef', 'kind') === 'KubeadmConfigTemplate';
  const skew = `the group is at ${own} and the control plane at ${version}`;
  const checks = [
    [
      'ControlPlaneIsStable',
      !runningVersion || numberOf(runningVersion) < numberOf(version) || isAwaitingUpgrade,
      'the control plane is provisioning or upgrading',
    ],
    ['KubernetesVersionSkew', behind < 0 || behind > MAX_SKEW, skew],
    ['KubeadmVersionSkew', isKubeadm && behind !== 0, skew],
    ['ControlPlaneVersionSkew', wanted && own !== version, skew],
  ] as const;
  const skipped = listedIn(set, ANNOTATION.skipPreflightChecks).map((name) => name.trim());
  const failed = checks.find(([name, fails]) => fails && !skipped.includes(name) && !skipped.includes('All'));
  return failed && `${failed[2]}, which fails the preflight check ${failed[0]}`;
}
