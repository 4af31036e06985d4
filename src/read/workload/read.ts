import {hasStatus} from '../../kube/api-errors.js';
import type {Client} from '../../kube/client.js';
import {listAll} from '../../kube/list.js';
import {assembleWorkload, type WorkloadType, workloadTypes} from '../../model/decode/workload/kinds.js';
import type {Gap} from '../../model/gap.js';
import type {Workload, WorkloadKind, WorkloadNode} from '../../model/workload.js';
import {UserError} from '../../util/errors.js';

/** Private endpoints are common, and someone is waiting. With start-up, this gives up within three seconds. */
const PATIENCE = 2000;

export interface WorkloadReading {
  /** Sees the Nodes first, and throws if nothing more should be read there. */
  readonly checkNodes: (nodes: readonly WorkloadNode[]) => void;
  readonly onlyNodes?: boolean | undefined;
  readonly onProgress?: ((plural: string, count: number) => void) | undefined;
}

export async function readWorkload(
  client: Client,
  {checkNodes, onlyNodes, onProgress}: WorkloadReading,
): Promise<Workload> {
  // A credential plugin may take its time, or ask the user.
  await client.credentials.get();
  await client
    .send({path: '/api/v1/nodes', query: {limit: '1'}, signal: AbortSignal.timeout(PATIENCE), deadline: PATIENCE - 50})
    .catch((error: unknown) => {
      if (!hasStatus(error, 403)) throw error;
    });
  const gaps: Partial<Record<WorkloadKind, Gap>> = {};
  const readKind = async (type: WorkloadType): Promise<[WorkloadKind, unknown[]]> => {
    try {
      return [
        type.plural,
        (await listAll(client, type, {namespace: undefined}, type.decode, (count) => onProgress?.(type.plural, count)))
          .items,
      ];
    } catch (error) {
      if (!hasStatus(error, 403, 404)) throw error;
      const cause = `${client.connection.description} ${error.status === 403 ? 'may not list' : 'does not serve'} ${type.plural}`;
      const remedy = 'Ask for the "list" permission on them in all namespaces, or use another --workload-context.';
      if (type.plural === 'nodes' || type.plural === 'pods') throw new UserError(cause, remedy);
      gaps[type.plural] = {cause, remedy};
      return [type.plural, []];
    }
  };
  const types = workloadTypes();
  const nodes = await Promise.all(types.filter(({plural}) => plural === 'nodes').map(readKind));
  checkNodes(assembleWorkload(nodes, gaps).nodes);
  return assembleWorkload(
    [...nodes, ...(await Promise.all(types.filter(({plural}) => plural !== 'nodes' && !onlyNodes).map(readKind)))],
    gaps,
  );
}
