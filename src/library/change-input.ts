/** The change that a program hands to diff. */

import {statedWay} from '../diff/merge.js';
import type {ChangeInput} from '../diff/submissions.js';
import {type DiffOptions, foundIn, type KubernetesObject} from './options.js';

export function changeInputOf(
  manifests: readonly KubernetesObject[],
  {previous, prune = false, namespace, serverSideManager}: DiffOptions,
): ChangeInput {
  return {
    manifests: {found: foundIn(manifests, 'manifests'), unread: []},
    previous: previous && {found: foundIn(previous, 'previous manifests'), unread: []},
    mayBeWhole: prune,
    way: statedWay(serverSideManager !== undefined, serverSideManager),
    namespace,
  };
}
