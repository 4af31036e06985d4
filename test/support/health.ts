/** Health checks, and Machines that fail them. */
import {upcoming} from '../../src/library/index.js';
import {ago, apiOf, merge, NOW} from './builders.js';
import {checked} from './schemas.js';

/** The check `watch` of every Machine in the Cluster. It allows a Node that is not Ready for `timeout` seconds. */
export function healthCheck(
  api,
  {timeout = 300, type = 'Ready', status = 'False', startup, most, range, template, patch = {}} = {},
) {
  const remediator = template && {kind: template, name: 'reboot'};
  const settings =
    api === 'v1beta2'
      ? {
          checks: {
            nodeStartupTimeoutSeconds: startup,
            unhealthyNodeConditions: [{type, status, timeoutSeconds: timeout}],
          },
          remediation: {
            triggerIf: {unhealthyLessThanOrEqualTo: most, unhealthyInRange: range},
            templateRef: remediator,
          },
        }
      : {
          nodeStartupTimeout: startup === undefined ? undefined : `${startup}s`,
          unhealthyConditions: [{type, status, timeout: `${timeout}s`}],
          maxUnhealthy: most,
          unhealthyRange: range,
          remediationTemplate: remediator,
        };
  const metadata = {name: 'watch', namespace: 'fleet', uid: 'uid-watch'};
  const spec = {clusterName: 'prod', selector: {}, ...settings};
  return merge({apiVersion: `cluster.x-k8s.io/${api}`, kind: 'MachineHealthCheck', metadata, spec}, patch);
}

export const watched = (build, options?) => (api) => [...build(api), healthCheck(api, options)];

export const notReadyFor = (name, seconds, spec = {}) => ({
  name,
  conditions: {NodeReady: {status: 'False', reason: 'NodeNotReady', lastTransitionTime: ago(seconds)}},
  ...spec,
});

export const upcomingIn = (build, {release = 'v1.13.4', ...options} = {}) =>
  checked(upcoming(JSON.parse(JSON.stringify(build(apiOf(release)))), {now: NOW, capiVersion: release, ...options}));

/** One line for each item, with the seconds until its time if that lies ahead. */
export const coming = (build, options?) =>
  upcomingIn(build, options).items.map(({name, state, cause, time}) => {
    const seconds = (Date.parse(time) - Date.parse(NOW)) / 1000;
    return `${name} ${state} ${cause}${seconds > 0 && state !== 'held' ? ` ${seconds}` : ''}`;
  });
