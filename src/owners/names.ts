import {allGroups, isOpaque, parentOf, topologyEntryName} from '../controllers/groups.js';
import type {ObjectType} from '../model/kinds.js';
import type {Group} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {type Target, typesOf} from '../model/target.js';
import type {Owner} from './owner.js';
import {OWNERS} from './registry.js';

/** The groups that a target could mean: by their own names, or by those that their owners give them. */
export function groupsCalled(snapshot: Snapshot, target: Target): Group[] {
  const {type, name} = target;
  const owners = OWNERS.filter((owner) => !type || owner.target?.type === type);
  const hasOwnersName = (group: Group): boolean =>
    owners.some(({nameOf}) => nameOf?.(group) === name) && !parentOf(snapshot, group);
  // The kind of an opaque control plane is known only as the user spelled it.
  const hasType = (group: Group): boolean =>
    !type ||
    typesOf(target).some(
      (wanted) =>
        group.type === wanted || (isOpaque(group) && group.type.kind.toLowerCase() === wanted.kind.toLowerCase()),
    );
  const named = allGroups(snapshot).filter(
    (group) => (group.name === name && hasType(group)) || (!type && topologyEntryName(group) === name),
  );
  return named.length > 0 ? named : allGroups(snapshot).filter(hasOwnersName);
}

export function ownerTypes(): ObjectType[] {
  return OWNERS.flatMap(({target}) => target?.type ?? []);
}

export function ownerTargetOf(target: Target | undefined): Owner['target'] {
  return target?.type && OWNERS.find((owner) => owner.target?.type === target.type)?.target;
}
