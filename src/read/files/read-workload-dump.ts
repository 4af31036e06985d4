import type {Gap} from '../../model/gap.js';
import type {Workload} from '../../model/workload.js';
import {noNodesIn, workloadOf} from '../objects/workload-of.js';
import {describePaths, type DumpRequest, fetchObjects} from './read-dump.js';

export interface WorkloadDump {
  readonly workload: Workload | Gap;
  /** What a forecast from it has to assume. */
  readonly assumption?: string | undefined;
}

export async function readWorkloadDump(
  request: Pick<DumpRequest, 'paths' | 'stdin' | 'onProgress' | 'onNotice'>,
  onlyNodes = false,
): Promise<WorkloadDump> {
  const [found, description] = [await fetchObjects(request), describePaths(request.paths)];
  if (onlyNodes && found.length === 0) return {workload: noNodesIn(description)};
  const {workload, absent} = workloadOf(found, description);
  // Where it matters that there are no budgets, the plan has a finding.
  const assumed = workload.gaps.pods ? [] : absent.filter((kind) => kind !== 'poddisruptionbudgets');
  const assumption = `${description} has no ${assumed.join(', ')}. The forecast assumes that the cluster has none.`;
  return {workload, assumption: assumed.length > 0 ? assumption : undefined};
}
