/** What the owners share that apply a manifest. Their trace shows who applies an object, but not that the manifest has its count. */

import {isOfClusterApi, targetName} from '../../model/kinds.js';
import type {FieldManager} from '../../model/objects.js';
import {describeField} from '../count-field.js';
import type {Claim, OpenClaim, Owner} from '../owner.js';

export interface Applier extends Pick<Claim, 'neverRun'> {
  readonly kind: string;
  readonly name: string;
  /** How to call it in a sentence. */
  readonly title: string;
  /** Where its user edits the count, such as "in Git". */
  readonly source: string;
  readonly manager: RegExp;
  /** The object has its labels or annotations. */
  readonly isTraced: boolean;
  /** Completes "Scaling the group directly deletes a Machine at once, and ...". */
  readonly undoing: string;
}

export function managerMatching({holder, field}: OpenClaim, pattern: RegExp): FieldManager | undefined {
  return field?.object === holder ? field.provenance.managers.find(({name}) => pattern.test(name)) : undefined;
}

export function appliedClaim(below: OpenClaim, applier: Applier): Claim | undefined {
  const {kind, name, title, source, manager, isTraced, undoing, neverRun} = applier;
  const {holder, field} = below;
  const ownsField = managerMatching(below, manager) !== undefined;
  // Any other writer takes the field from its manager, and an equal value is not taken back.
  const isInManifest = ownsField || (field?.object === holder ? field.provenance.isInLastApplied : undefined);
  if (!ownsField && (!isTraced || isInManifest === false)) return undefined;
  const what = isOfClusterApi(holder.type) ? targetName(holder) : `${holder.type.kind} ${holder.name}`;
  return {
    owner: {kind, name, writable: false},
    description: isInManifest
      ? `${title} applies ${what} with its count, which is kept ${source}.`
      : `${title} applies ${what}, so the count may be kept ${source}.`,
    bypass: `${isInManifest ? 'Scaling' : 'If it is, scaling'} the group directly deletes a Machine at once, and ${undoing}.`,
    isUncertain: !isInManifest,
    neverRun,
    field,
    holder: undefined,
    change: ({from, to}) =>
      `change ${field ? describeField(field) : 'the count'} from ${from} to ${to}, through ${title}, ${source}.`,
  };
}

/** Any other program that sets the count with server-side apply. Cluster API's own controllers have owners of their own. */
export const serverSideOwner: Owner = {
  detect: (below) => {
    const {holder, field} = below;
    const managers = field?.object === holder ? field.provenance.managers : [];
    const name = managers.find(({name, applies}) => applies && !name.startsWith('capi-'))?.name;
    if (name === undefined) return undefined;
    return appliedClaim(below, {
      kind: 'FieldManager',
      name,
      title: `The field manager "${name}"`,
      source: 'wherever that program gets its manifest',
      manager: /^/,
      isTraced: true,
      undoing: 'its next apply either puts the count back or fails with a conflict',
    });
  },
};
