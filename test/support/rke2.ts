import {controllerDeployment, controlPlane, merge} from './builders.js';

const VERSION = 'v1.30.0+rke2r1';
const HEALTHY = {Ready: 'True', AgentHealthy: 'True', EtcdMemberHealthy: 'True'};

/** An RKE2ControlPlane called `cp`. It takes the options of `controlPlane`. */
export function rke2(machines, {patch = {}, ...options} = {}) {
  const specs = machines
    .map((spec) => (typeof spec === 'string' ? {name: spec} : spec))
    .map((spec) => ({
      version: spec.outdated ? 'v1.29.0+rke2r1' : VERSION,
      ...spec,
      conditions: {...HEALTHY, ...spec.conditions},
    }));
  const build = controlPlane(specs, {
    ...options,
    patch: merge({spec: {version: VERSION, kubeadmConfigSpec: undefined}}, patch),
  });
  return (api) => JSON.parse(JSON.stringify(build(api)).replaceAll('KubeadmControlPlane', 'RKE2ControlPlane'));
}

export const rke2Deployment = (release) =>
  controllerDeployment(`cluster-api-provider-rke2-controlplane:${release}`, {
    provider: 'control-plane-rke2',
    namespace: 'rke2-control-plane-system',
    name: 'rke2-control-plane-controller-manager',
  });
