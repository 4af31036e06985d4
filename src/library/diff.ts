/** The entry point for `diff` alone, which a browser can load when it is needed. Everything that is exported here is a promise to its users. */

import {planOverDump} from '../diff/over-dump.js';
import {planOverManifests} from '../diff/over-manifests.js';
import {type ChangeListDocument, changeListDocument} from '../output/documents/changes.js';
import {changeInputOf} from './change-input.js';
import {drained, printed, snapshotFrom} from './on-objects.js';
import {type DiffOptions, foundIn, type KubernetesObject, termsOfOptions} from './options.js';

export type {ChangeListDocument as ChangeList, ChangePlanDocument as ChangePlan} from '../output/documents/changes.js';
export {UserError as InputError} from '../util/errors.js';
export type {DiffOptions} from './options.js';

/** Which Machines the manifests would delete or replace: what `diff --base -o json` prints for a dump of these objects. */
export function diff(
  objects: readonly KubernetesObject[],
  manifests: readonly KubernetesObject[],
  options: DiffOptions = {},
): ChangeListDocument {
  return printed(options, (flags) => {
    const found = foundIn(objects, 'objects');
    const list = planOverDump(
      snapshotFrom(found, options),
      found.map(({raw}) => raw),
      changeInputOf(manifests, options),
    );
    return changeListDocument(options.workload ? drained(list, options.workload) : list, flags);
  });
}

/** How many Machines a change deletes or replaces, by its manifests alone: what `diff --local -o json` prints. */
export function diffManifests(
  previous: readonly KubernetesObject[],
  manifests: readonly KubernetesObject[],
  options: Omit<DiffOptions, 'previous' | 'prune' | 'workload'> = {},
): ChangeListDocument {
  const {now = Date.now(), ...terms} = termsOfOptions(options);
  return printed(options, (flags) =>
    changeListDocument(planOverManifests(changeInputOf(manifests, {...options, previous}), {...terms, now}), flags),
  );
}
