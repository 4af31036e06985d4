import {allGroups, allMachines, machinesOf, markKeysOf, topLevelGroups} from '../controllers/groups.js';
import {Inventory} from '../model/inventory.js';
import {kindId} from '../model/kinds.js';
import {type Group, inCapiCluster, type Machine, type Policy} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {edited, editFor, markValue} from '../operations/marks/edits.js';
import {countWithout} from '../operations/removal/removal-plan.js';
import {planGroup} from '../plan/plan-group.js';
import type {Plan} from '../plan/types.js';
import {remember} from '../util/collections.js';
import {type Backend, removalRequest} from './backend.js';

export interface WhatIf {
  readonly replicas: number | undefined;
  readonly policy: Policy | undefined;
  /** Uids, previewed as marked. While there are any, the count is the one at which `x` would remove them. */
  readonly selected: ReadonlySet<string>;
}

export function keyOf(group: Group): string {
  return `${group.namespace}/${kindId(group.type)}/${group.name}`;
}

/** One Snapshot's plans, made when a screen first needs them. */
export class Fleet {
  readonly inventory: Inventory;
  readonly groups: readonly Group[];
  readonly allMachines: readonly Machine[];
  private readonly defaultPlans = new Map<Group, Plan>();
  private readonly members = new Map<Group, Map<string, Machine>>();
  private latest: {readonly group: Group; readonly whatIf: WhatIf; readonly plan: Plan} | undefined;

  constructor(
    snapshot: Snapshot,
    private readonly backend: Backend,
  ) {
    this.inventory = new Inventory(snapshot);
    this.groups = topLevelGroups(this.inventory).filter(inCapiCluster(backend.capiCluster));
    this.allMachines = allMachines(this.inventory).filter(inCapiCluster(backend.capiCluster));
  }

  /** The group as it is now, a MachineDeployment's set included. */
  find(old: Group): Group | undefined {
    return allGroups(this.inventory).find((group) => keyOf(group) === keyOf(old));
  }

  defaultPlan(group: Group): Plan {
    const {capiVersion} = this.backend;
    return remember(this.defaultPlans, group, () =>
      planGroup(this.inventory, group, {capiVersion, toleratesIncomplete: true}),
    );
  }

  machines(group: Group, uids: Iterable<string>): Machine[] {
    const byUid = remember(
      this.members,
      group,
      () => new Map(machinesOf(this.inventory, group).map((machine) => [machine.uid, machine])),
    );
    return [...uids].flatMap((uid) => byUid.get(uid) ?? []);
  }

  plan(group: Group, whatIf: WhatIf): Plan {
    if (this.latest?.group === group && this.latest.whatIf === whatIf) return this.latest.plan;
    const {capiVersion} = this.backend;
    const {replicas, policy, selected} = whatIf;
    const keys = markKeysOf(this.inventory, group, capiVersion);
    const value = markValue(this.inventory.snapshot.now, undefined);
    const edits = this.machines(group, selected).map((machine) => editFor(machine, keys, value));
    const named = edits.map(({machine}) => machine);
    const plan = planGroup(this.inventory.assuming(edits.map((edit) => edited(edit, 'selected'))), group, {
      replicas: named.length > 0 ? countWithout(this.inventory, group, named, removalRequest(this.backend)) : replicas,
      policy,
      capiVersion,
      toleratesIncomplete: true,
    });
    this.latest = {group, whatIf, plan};
    return plan;
  }
}
