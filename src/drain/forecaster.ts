import type {Victims} from '../advice/victims.js';
import {machinesBeside} from '../controllers/groups.js';
import {apiOfObject} from '../controllers/registry.js';
import {type Group, isDeleting, type Machine} from '../model/objects.js';
import type {Gap} from '../model/reading.js';
import type {DrainWorld} from '../model/workload.js';
import {append, uniqueBy} from '../util/collections.js';
import {deletionContext} from './holds.js';
import {prospectsOf} from './prospects.js';
import type {Forecast} from './types.js';
import {commonGround, type Prospect, toForecast, withoutCompany} from './verdict.js';
import {whyNotTheCluster, wrongCluster} from './verify.js';
import {WorkloadIndex} from './workload-index.js';

/** Machines that go together. Those that are already being deleted are added to them. */
export interface Departing extends Victims {
  /** Exactly one of the possible ones goes. Otherwise any number may. */
  readonly isOneOfPossible?: boolean;
  /** New Nodes come for them, with room that no snapshot shows. */
  readonly getsSuccessors?: boolean;
}

/** With more possible Machines than this, only the case in which all of them go is worked out. */
const MAX_CASES = 16;

/** Forecasts the deletion of Machines of one Cluster. */
export class Forecaster {
  private readonly index: WorkloadIndex | Gap;

  constructor(
    readonly world: DrainWorld,
    private readonly member: Group | Machine,
  ) {
    const {workload, snapshot, source, isSameCluster} = world;
    const index = 'cause' in workload ? workload : new WorkloadIndex(workload);
    const problem =
      index instanceof WorkloadIndex &&
      !isSameCluster &&
      whyNotTheCluster(machinesBeside(snapshot, member), index.nodes);
    this.index = problem ? wrongCluster(source, problem) : index;
  }

  /** Set if the workload could not be read, or is another Cluster's. */
  get gap(): Gap | undefined {
    return this.index instanceof WorkloadIndex ? undefined : this.index;
  }

  isCordoned({node = ''}: Machine): boolean {
    return this.index instanceof WorkloadIndex && this.index.nodes.get(node)?.isCordoned === true;
  }

  /** By the Machines' uids. Each supposes that its Machine goes, and is sure only of what holds whoever else does. */
  forecast({sure, possible, isOneOfPossible, getsSuccessors}: Departing): Map<string, Forecast> {
    const {snapshot} = this.world;
    const certain = uniqueBy([...sure, ...machinesBeside(snapshot, this.member).filter(isDeleting)], ({uid}) => uid);
    const [sample] = [...certain, ...possible];
    if (!sample) return new Map();
    const isTooMany = possible.length > MAX_CASES;
    const each = possible.map((one) => [one]);
    const cases =
      possible.length === 0 || isTooMany
        ? [possible]
        : isOneOfPossible
          ? each
          : [[], ...each, ...(possible.length > 1 ? [possible] : [])];
    const prospects = new Map<Machine, Prospect[]>();
    for (const courseOf of apiOfObject(sample).courses(sample, deletionContext(snapshot))) {
      for (const others of cases) {
        for (const [machine, prospect] of prospectsOf([...certain, ...others], {
          snapshot,
          index: this.index,
          courseOf,
          getsSuccessors,
        }))
          append(prospects, machine, isTooMany ? withoutCompany(prospect) : prospect);
      }
    }
    return new Map(
      [...prospects].flatMap(([{uid}, [first, ...others]]) =>
        first ? [[uid, toForecast(commonGround([first, ...others]))] as const] : [],
      ),
    );
  }
}
