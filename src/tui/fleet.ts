import {allGroups, allMachines, machinesOf, markKeysOf, topLevelGroups} from '../controllers/groups.js';
import {kindId} from '../model/kinds.js';
import type {Group, Machine, Policy} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {edited, editFor, markValue} from '../write/mark/annotations.js';
import {countWithout} from '../write/remove/removal.js';
import {planGroup} from '../plan/plan-group.js';
import type {Plan} from '../plan/plan.js';
import {remember} from '../util/collections.js';

export interface WhatIf {
  readonly replicas: number | undefined;
  readonly policy: Policy | undefined;
  /** Uids, previewed as marked. While there are any, the count is the one at which `x` would remove them. */
  readonly selected: ReadonlySet<string>;
}

export function groupKey(group: Group): string {
  return `${group.namespace}/${kindId(group.type)}/${group.name}`;
}

/** One Snapshot's plans, made when a screen first needs them. */
export class Fleet {
  readonly groups: readonly Group[];
  readonly allMachines: readonly Machine[];
  private readonly defaultPlans = new Map<Group, Plan>();
  private readonly members = new Map<Group, Map<string, Machine>>();
  private latest: {readonly group: Group; readonly whatIf: WhatIf; readonly plan: Plan} | undefined;

  constructor(readonly snapshot: Snapshot) {
    this.groups = topLevelGroups(this.snapshot).filter(snapshot.isInScope);
    this.allMachines = allMachines(this.snapshot).filter(snapshot.isInScope);
  }

  /** The group as it is now, a MachineDeployment's set included. */
  find(old: Group): Group | undefined {
    return allGroups(this.snapshot).find((group) => groupKey(group) === groupKey(old));
  }

  defaultPlan(group: Group): Plan {
    return remember(this.defaultPlans, group, () => planGroup(this.snapshot, group, {toleratesIncomplete: true}));
  }

  machines(group: Group, uids: Iterable<string>): Machine[] {
    const byUid = remember(
      this.members,
      group,
      () => new Map(machinesOf(this.snapshot, group).map((machine) => [machine.uid, machine])),
    );
    return [...uids].flatMap((uid) => byUid.get(uid) ?? []);
  }

  plan(group: Group, whatIf: WhatIf): Plan {
    if (this.latest?.group === group && this.latest.whatIf === whatIf) return this.latest.plan;
    const {replicas, policy, selected} = whatIf;
    const keys = markKeysOf(this.snapshot, group);
    const value = markValue(this.snapshot.now, undefined);
    const edits = this.machines(group, selected).map((machine) => editFor(machine, keys, value));
    const named = edits.map(({machine}) => machine);
    const plan = planGroup(this.snapshot.assuming(edits.map((edit) => edited(edit, 'selected'))), group, {
      replicas: named.length > 0 ? countWithout(this.snapshot, group, named) : replicas,
      subject: named.length > 0 ? 'write' : 'count',
      policy,
      toleratesIncomplete: true,
    });
    this.latest = {group, whatIf, plan};
    return plan;
  }
}
