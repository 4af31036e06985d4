import {machinesOf, parentOf, releaseOf} from '../controllers/groups.js';
import type {ScaleDown} from '../controllers/prediction.js';
import {type Quorum, unexplainedEtcdAlarm} from '../controllers/quorum.js';
import {controllerOf} from '../controllers/registry.js';
import type {Finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import type {Group, Machine} from '../model/objects.js';
import type {Prospect} from '../model/prospects.js';
import type {Read} from '../model/reads.js';
import type {Snapshot} from '../model/snapshot.js';
import {suggest, type Suggestion, suggestPatch} from '../model/suggestions.js';
import {type CountField, countPatch, describeField, ownCountField} from './count-field.js';
import type {Claim, CountChange, CountedVictims, OpenClaim, Owner, ReplicaOwner} from './owner.js';
import {OWNERS} from './registry.js';

/** Who has the last word on a group's count. */
export interface Ownership extends Pick<Claim, 'owner' | 'field'> {
  /** From the group's own claim upwards. */
  readonly chain: readonly Claim[];
  /** The highest claim that is certain. */
  readonly top: Claim;
}

/** Owners could point at one another. No real chain comes near this. */
const MAX_LINKS = 10;

export function ownershipOf(snapshot: Snapshot, group: Group): Ownership {
  let top = claimOfGroup(group);
  const chain = [top];
  for (let next = claimAbove(top, snapshot); next && chain.length < MAX_LINKS; next = claimAbove(next, snapshot)) {
    // Above a link that is in doubt, all are.
    if (chain.at(-1) === top && !next.isUncertain) top = next;
    chain.push(next);
  }
  const isDerived = chain.some(({derivesCount}) => derivesCount);
  return {owner: top.owner, field: isDerived ? undefined : top.field, chain, top};
}

function claimOfGroup(group: Group): Claim {
  const field = ownCountField(group);
  return {
    owner: {kind: group.type.kind, name: group.name, writable: field !== undefined},
    description: undefined,
    field,
    holder: group,
  };
}

function claimAbove(below: Claim, snapshot: Snapshot): Claim | undefined {
  if (!below.holder) return undefined;
  for (const {detect} of OWNERS) {
    const claim = detect(below as OpenClaim, snapshot);
    if (claim) return claim;
  }
  return undefined;
}

/** What the owners want fetched to follow this group's chain further than it is known. */
export function ownerReads(group: Group, known: Snapshot): Read[] {
  return ownershipOf(known, group).chain.flatMap(({holder}) =>
    holder ? OWNERS.flatMap(({reads}) => reads?.(holder, known) ?? []) : [],
  );
}

export function withholdings(scaleDown: ScaleDown, {chain, field}: Ownership): Finding[] {
  return field ? chain.flatMap(({holds}) => holds?.(scaleDown) ?? []) : [];
}

/** The owner that may set the count above the one that surely does. */
export function possibleOwner({chain, top}: Ownership): ReplicaOwner | undefined {
  return chain.at(-1) === top ? undefined : chain.at(-1)?.owner;
}

export function isCopiedToGroup({chain}: Ownership): boolean {
  return chain.some((claim) => claim.isCopiedToGroup);
}

/** What the user has to do for a count that the plugin does not write, to complete "Now ...". */
export function describeChange({top, field}: Ownership, group: Group, change: CountChange): string {
  const {owner} = top;
  const what = field ? describeField(field) : `the count of ${targetName(group)}`;
  const where = owner.writable
    ? ''
    : `, through ${owner.resource ? `${owner.resource}/` : `${owner.kind} `}${owner.name}`;
  return top.change?.(change) ?? `change ${what} from ${change.from} to ${change.to}${where}.`;
}

export function consequencesOf(loss: CountedVictims, snapshot: Snapshot): Finding[] {
  return OWNERS.flatMap(({consequences}) => consequences?.(loss, snapshot) ?? []);
}

/** Sets the count where it is owned. */
export function suggestScaling({owner, field}: Ownership, desired: number): Suggestion | undefined {
  if (!field || !owner.writable || field.replicas === desired) return undefined;
  const {object, subresource, replicas} = field;
  const words = [`--current-replicas=${replicas}`, `--replicas=${desired}`];
  const command = subresource
    ? suggest('scale', [object], {words})
    : suggestPatch(object, 'json', countPatch(field, desired));
  return {...command, role: 'scales'};
}

export function droppedByOwner(snapshot: Snapshot, group: Group): ReturnType<NonNullable<Owner['drops']>> {
  const top = parentOf(snapshot, group) ?? group;
  return OWNERS.map(({drops}) => drops?.(top, snapshot)).find(Boolean);
}

/** Where the count is written, and so what it is now. */
export function countFieldOf(snapshot: Snapshot, group: Group): CountField | undefined {
  return ownershipOf(snapshot, group).field ?? ownCountField(group);
}

/** Undefined for workers. A control plane whose module does not say how its quorum is kept gets one that is never safe. */
export function quorumOf(snapshot: Snapshot, group: Group, named: readonly Machine[]): Quorum | undefined {
  const {role, quorum} = controllerOf(group);
  if (role === 'workers') return OWNERS.map((owner) => owner.quorum?.(snapshot, group, named)).find(Boolean);
  const known = quorum?.(snapshot, group, releaseOf(snapshot, group));
  return (
    (known && {...known, problem: known.problem ?? unexplainedEtcdAlarm(group, known.members)}) ?? {
      members: machinesOf(snapshot, group),
      problemOf: () => 'is of unknown health',
      whyUnsafe: () =>
        `The plugin does not know how ${targetName(group)} keeps its etcd, so it cannot tell whether the quorum would hold. Replace the Machine as its provider's manual says.`,
    }
  );
}

export function upcomingFromOwners(snapshot: Snapshot, group: Group): Prospect[] {
  return OWNERS.flatMap(({upcoming}) => upcoming?.(group, snapshot) ?? []);
}
