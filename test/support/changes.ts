/** Makes manifests from built objects, and plans their effect in process. */

import {planOverDump} from '../../src/diff/over-dump.js';
import {changeInputOf} from '../../src/library/change-input.js';
import {diff} from '../../src/library/index.js';
import {foundIn} from '../../src/library/options.js';
import {apiOf, merge, NOW} from './builders.js';
import {snapshotFrom} from './planning.js';
import {checked} from './schemas.js';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** What someone would keep in Git for this object, with a patch laid over it. An `undefined` in the patch drops a field. */
export function manifestOf({apiVersion, kind, metadata: {name, namespace, labels, annotations}, spec}, patch = {}) {
  const own = annotations && {...annotations, [LAST_APPLIED]: undefined};
  return JSON.parse(
    JSON.stringify(merge({apiVersion, kind, metadata: {name, namespace, labels, annotations: own}, spec}, patch)),
  );
}

/** The object as `kubectl apply` leaves it. */
export const applied = (object) =>
  merge(object, {metadata: {annotations: {[LAST_APPLIED]: JSON.stringify(manifestOf(object))}}});

/** `what` is a kind, with its API group after a dot if another has the same name. */
export const objectOf = (objects, what) =>
  objects.find(({kind, apiVersion}) => `${kind}.${apiVersion}.`.startsWith(`${what}.`));

export const diffOver = (objects, manifests, options = {}) =>
  checked(diff(JSON.parse(JSON.stringify(objects)), manifests, {now: NOW, capiVersion: 'v1.13.4', ...options}));

/** The same before it is printed, for the views. */
export function plannedChange(objects, manifests, options = {}) {
  const found = foundIn(JSON.parse(JSON.stringify(objects)), 'objects');
  return planOverDump(
    snapshotFrom(objects, {release: 'v1.13.4'}),
    found.map(({raw}) => raw),
    changeInputOf(manifests, options),
  );
}

/** Applies a patched manifest of one object that `kubectl apply` made. */
export function changing(build, what, patch, {release = 'v1.13.4', ...options} = {}) {
  const objects = build(apiOf(release));
  const object = objectOf(objects, what);
  const live = objects.map((one) => (one === object ? applied(one) : one));
  return diffOver(live, [manifestOf(object, patch)], {capiVersion: release, ...options});
}

/** One word or line for each group: its counts, and the Machines that do not stay. */
export const outcomes = ({items}) =>
  items.map(({target, replicas, machines}) =>
    [
      `${target.name} ${replicas.current}->${replicas.desired}`,
      ...machines
        .filter(({fate}) => fate !== 'keep')
        .map(({name, fate}) => `${fate}:${name}`)
        .sort(),
    ].join(' '),
  );
