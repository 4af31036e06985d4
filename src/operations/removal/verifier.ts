import {targetName} from '../../model/kinds.js';
import type {Snapshot} from '../../model/snapshot.js';
import {isCopiedToGroup} from '../../owners/ownership.js';
import {listedWith} from '../../util/words.js';
import type {Removal} from './removal.js';
import {countNow, lostSurvivors, recheck} from './second-look.js';

/** Follows one group while its Machines go, and tells when the outcome departs from the plan. */
export class Verifier {
  /** The owner's count has been seen at the new one. */
  hasFallen: boolean;
  private hasGroupFollowed = false;

  constructor(readonly removal: Removal) {
    this.hasFallen = !removal.request.noScale;
  }

  /** A platform may still replace a Machine that is gone, until the new count has reached the group. */
  get isCountSettled(): boolean {
    return this.hasFallen && (this.hasGroupFollowed || !isCopiedToGroup(this.removal.ownership));
  }

  divergence(snapshot: Snapshot): string | undefined {
    const {removal} = this;
    const {to} = removal.count;
    const name = targetName(removal.group);
    const lost = lostSurvivors(snapshot, removal);
    if (lost.length > 0) return `${listedWith(lost, 'was not named but is', 'were not named but are')} being deleted.`;
    const [group, count] = [snapshot.find(removal.group), countNow(snapshot, removal)];
    if (count === undefined) return `${name} was deleted.`;
    const replicas = group?.replicas ?? count;

    const bounce = this.hasFallen && count > to ? count : this.hasGroupFollowed && replicas > to ? replicas : undefined;
    if (bounce !== undefined)
      return `The count of ${name} went back from ${to} to ${bounce}: something else manages it.`;
    this.hasFallen ||= count <= to;
    this.hasGroupFollowed ||= replicas <= to;
    if (count < to) return `The count of ${name} fell to ${count}, not ${to}, so more Machines will go.`;
    const refusals = this.hasFallen ? [] : recheck(snapshot, removal).refusals;
    return refusals.length > 0
      ? `Do not lower the count now. ${refusals.map(({message}) => message).join(' ')}`
      : undefined;
  }
}
