import {machinesBeside} from '../controllers/groups.js';
import {apiOfObject} from '../controllers/registry.js';
import type {DrainWorld} from '../model/drain-world.js';
import type {Victims} from '../model/fates.js';
import type {Gap} from '../model/gap.js';
import {type Group, isDeleting, type Machine} from '../model/objects.js';
import type {WorkloadNode} from '../model/workload.js';
import {append, uniqueBy} from '../util/collections.js';
import {forecastCase} from './cases.js';
import {deletionContext} from './holds.js';
import type {Forecast} from './types.js';
import {type CaseForecast, mergeCases, toForecast, withoutCompany} from './verdict.js';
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
  private deleting: Machine[] | undefined;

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

  nodeOf({node = ''}: Machine): WorkloadNode | undefined {
    return this.index instanceof WorkloadIndex ? this.index.nodes.get(node) : undefined;
  }

  /** By the Machines' uids. Each supposes that its Machine goes, and is sure only of what holds whoever else does. */
  forecast({sure, possible, isOneOfPossible, getsSuccessors}: Departing): Map<string, Forecast> {
    const {snapshot} = this.world;
    this.deleting ??= machinesBeside(snapshot, this.member).filter(isDeleting);
    const certain = uniqueBy([...sure, ...this.deleting], ({uid}) => uid);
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
    const caseForecasts = new Map<Machine, CaseForecast[]>();
    for (const deletionPathOf of apiOfObject(sample).deletionPaths(sample, deletionContext(snapshot))) {
      for (const others of cases) {
        for (const [machine, caseForecast] of forecastCase([...certain, ...others], {
          snapshot,
          index: this.index,
          deletionPathOf,
          getsSuccessors,
        }))
          append(caseForecasts, machine, isTooMany ? withoutCompany(caseForecast) : caseForecast);
      }
    }
    return new Map(
      [...caseForecasts].flatMap(([{uid}, [first, ...others]]) =>
        first ? [[uid, toForecast(mergeCases([first, ...others]))] as const] : [],
      ),
    );
  }
}

/** The wrong cluster would look like an empty drain. Names alone repeat between clusters, so more has to agree. */
export function whyNotTheCluster(
  machines: readonly Machine[],
  nodes: ReadonlyMap<string, WorkloadNode>,
): string | undefined {
  let hasFullMatch = false;
  for (const machine of machines) {
    const node = nodes.get(machine.node ?? '');
    if (!node) continue;
    const expected = Object.entries(apiOfObject(machine).nodeAnnotations(machine));
    const pairs = [
      [node.providerID, machine.providerID],
      ...expected.map(([key, value]) => [node.annotations[key], value]),
    ];
    if (pairs.some(([found, wanted]) => found !== undefined && wanted !== undefined && found !== wanted))
      return `its Node ${node.name} does not belong to Machine ${machine.name}`;
    hasFullMatch ||= pairs.every(([found, wanted]) => found === wanted);
  }
  return hasFullMatch ? undefined : "none of its Nodes belongs to one of this Cluster's Machines";
}

export function wrongCluster(source: string, problem: string): Gap {
  return {cause: `${source} is not this Cluster's workload cluster, as ${problem}`, remedy: NAME_THE_WORKLOAD};
}

export const NAME_THE_WORKLOAD =
  'Name the workload cluster with --workload-context, --workload-kubeconfig or --workload-file.';
