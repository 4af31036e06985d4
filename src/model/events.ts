/** The Events of the controllers that tell why a Machine went. The server keeps them for an hour by default. */

import {type JsonObject, textAt} from '../util/json.js';
import {parseTime} from '../util/time.js';

const REASONS = [
  'SuccessfulDelete',
  'MachineMarkedUnhealthy',
  'MachineDeleted',
  'SuccessfulDrainNode',
  'SuccessfulSetNodeRef',
] as const;

export interface MachineEvent {
  readonly reason: (typeof REASONS)[number];
  readonly namespace: string;
  readonly machine: string;
  /** The MachineSet that deleted it. */
  readonly set: string | undefined;
  readonly node: string | undefined;
  readonly firstAt: number;
  readonly lastAt: number;
}

export function machineEventIn(raw: JsonObject): MachineEvent | undefined {
  const reason = REASONS.find((one) => one === raw.reason);
  if (!reason) return undefined;
  const [kind, name, apiVersion = ''] = ['kind', 'name', 'apiVersion'].map((key) => textAt(raw, 'involvedObject', key));
  const message = textAt(raw, 'message') ?? '';
  const isOfSet = reason === 'SuccessfulDelete';
  const machine = isOfSet ? /Deleted [Mm]achine "([^"]+)"/.exec(message)?.[1] : name;
  const [firstAt = 0, lastAt = firstAt] = ['firstTimestamp', 'lastTimestamp'].map((key) =>
    parseTime(textAt(raw, key) ?? textAt(raw, 'eventTime') ?? ''),
  );
  if (
    !machine ||
    kind !== (isOfSet ? 'MachineSet' : 'Machine') ||
    !/^(cluster\.x-k8s|machine\.openshift)\.io\//.test(apiVersion)
  )
    return undefined;
  const node = reason === 'SuccessfulSetNodeRef' ? /^[\w.-]+$/.exec(message)?.[0] : /node "([^"]+)"/.exec(message)?.[1];
  return {
    reason,
    namespace: textAt(raw, 'metadata', 'namespace') ?? '',
    machine,
    set: isOfSet ? name : undefined,
    node,
    firstAt,
    lastAt,
  };
}
