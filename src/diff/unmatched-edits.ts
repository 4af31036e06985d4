/** The objects of a change that lead to no group that exists. Most are new. The others must not pass for harmless. */

import {controllerNamedBy, machineTypes} from '../controllers/registry.js';
import {describeEdited, type Edit} from '../model/manifest-change.js';
import {type Finding, finding} from '../model/findings.js';
import {isSameKind} from '../model/kinds.js';
import type {Snapshot} from '../model/snapshot.js';
import {groupBy} from '../util/collections.js';
import {isWithin} from '../util/differences.js';
import {valueAt} from '../util/json.js';
import {listed, listedWith} from '../util/words.js';
import type {ChangeList} from './change-plan.js';
import {keyOf} from './submissions.js';

interface UnmatchedEdits extends Pick<ChangeList, 'newGroups' | 'isPartial'> {
  readonly findings: readonly Finding[];
}

export function unmatchedEdits(snapshot: Snapshot, strays: readonly Edit[]): UnmatchedEdits {
  const owners = new Set(
    strays.length === 0
      ? []
      : snapshot.objects.flatMap(({namespace, owners}) => owners.map((owner) => keyOf(owner, namespace, owner.name))),
  );
  const isGroupKind = (edit: Edit): boolean => controllerNamedBy(edit) !== undefined;
  const isMissing = (edit: Edit): boolean =>
    isGroupKind(edit) &&
    (edit.before !== undefined ||
      owners.has(keyOf(edit, edit.namespace, edit.name)) ||
      snapshot.gap(edit)?.state === 'unreadable');
  const isChanged = ({before, after, differences}: Edit): boolean =>
    before !== undefined && (!after || differences.some(({field}) => !isWithin(field, 'metadata')));
  // With no group to show for it, these may still delete Machines that were not read.
  const reachesMachines = (edit: Edit): boolean =>
    edit.isPlatforms || machineTypes().some((type) => isSameKind(edit, type));
  const sorted = groupBy(strays, (edit) => {
    if (isMissing(edit)) return 'missing';
    if (isChanged(edit)) return reachesMachines(edit) ? 'untraced' : 'other';
    return isGroupKind(edit) && edit.after ? 'new' : 'harmless';
  });
  const named = (kind: 'missing' | 'untraced' | 'other'): string[] => (sorted.get(kind) ?? []).map(describeEdited);
  const [missing, untraced, other] = [named('missing'), named('untraced'), named('other')];
  const {description} = snapshot.origin;
  const cases = [
    [
      missing,
      'error',
      'incomplete',
      `${listedWith(missing, 'seems', 'seem')} to exist, but could not be read from ${description}. What the change does there is not known. Use a complete dump, or ask for the permission to list that kind.`,
    ],
    [
      untraced,
      'warning',
      'not-modelled',
      `The change alters or removes ${listed(untraced)}, which may delete Machines. No group in ${description} could be tied to that, so it was not checked.`,
    ],
    [
      other,
      'info',
      'not-modelled',
      `The change also alters or removes ${listed(other)}. No group is made from that, and its effects are not modelled.`,
    ],
  ] as const;
  return {
    findings: cases
      .filter(([names]) => names.length > 0)
      .map(([, severity, code, message]) => finding(severity, code, message)),
    isPartial: missing.length + untraced.length > 0,
    newGroups: (sorted.get('new') ?? []).map(({kind, apiGroup, namespace, name, after}) => {
      const replicas = valueAt(after, 'spec', 'replicas');
      return {kind, apiGroup, namespace, name, replicas: typeof replicas === 'number' ? replicas : undefined};
    }),
  };
}
