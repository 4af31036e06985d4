/** What the owners share that keep a group's count in an object of their own. */

import type {ScaleDown} from '../controllers/prediction.js';
import {type Finding, finding} from '../model/findings.js';
import {type ObjectType, qualifiedName, resourceName, targetName} from '../model/kinds.js';
import type {Snapshot} from '../model/snapshot.js';
import {listed} from '../util/words.js';
import type {CountField} from './count-field.js';
import type {Claim, ReplicaOwner} from './owner.js';

type Named = {readonly type: ObjectType; readonly namespace: string | undefined; readonly name: string};

export function platformOwner({type, namespace, name}: Named, writable: boolean): ReplicaOwner {
  return {kind: type.kind, name, writable, resource: resourceName(type), namespace};
}

export function describeObject(object: Named): string {
  return `${qualifiedName(object)}${object.namespace === undefined ? '' : ` in namespace ${object.namespace}`}`;
}

export interface Platform {
  readonly title: string;
  readonly bypass: string;
}

/** The platform owns the count, but the plugin cannot write it there. `problem` is a sentence. */
export function outOfReach({title, bypass}: Platform, object: Named, problem: string): Claim {
  return {
    owner: platformOwner(object, false),
    description: `${title} owns the count, in ${describeObject(object)}. ${problem}`,
    bypass,
    field: undefined,
    holder: undefined,
    change: ({from, to}) => `change the count from ${from} to ${to} in ${qualifiedName(object)}.`,
  };
}

export function unread(platform: Platform, object: Named, snapshot: Snapshot): Claim {
  const gap = snapshot.gap(object.type);
  if (gap?.state === 'unreadable')
    return outOfReach(platform, object, `That object was not read: ${gap.cause}. ${gap.remedy}`);
  const isLive = snapshot.isComplete(object.type);
  return outOfReach(
    platform,
    object,
    isLive ? 'That object was not found.' : 'Add that object to the dump to get the patch for it.',
  );
}

/** `obstacles` each complete "The platform does not pass a new count on while ...". */
export function writableClaim(
  {title, bypass}: Platform,
  field: CountField,
  obstacles: readonly (string | false | undefined)[],
): Claim {
  const {object, replicas, entryName} = field;
  const entry = entryName === undefined ? '' : `the entry "${entryName}" of `;
  const holds = ({group}: ScaleDown): Finding[] => {
    const causes = obstacles.filter((obstacle) => typeof obstacle === 'string');
    const held = `${title} may hold a new count back while ${listed(causes)}. It would then land later, together with whatever else is waiting, and other Machines may go. Wait until that is over.`;
    const apart = `${qualifiedName(object)} asks for ${replicas}, but the count of ${targetName(group)} is ${group.replicas}. ${title} has yet to pass a change on, or someone scaled the group directly. Wait until the two agree, or find out why they differ.`;
    if (causes.length > 0) return [finding('warning', 'scale-withheld', held)];
    return replicas === group.replicas ? [] : [finding('warning', 'scale-withheld', apart)];
  };
  return {
    owner: platformOwner(object, true),
    description: `${title} owns the count, in ${entry}${describeObject(object)}.`,
    bypass,
    field,
    holder: object,
    isCopiedToGroup: true,
    holds,
  };
}
