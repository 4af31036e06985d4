import {CONTROLLERS} from '../controllers/registry.js';
import {CLUSTER_DECODER} from '../decode/cluster.js';
import {Decoder} from '../decode/decoder.js';
import {DRAIN_RULE_DECODER} from '../decode/drain-rule.js';
import {HOST_DECODERS} from '../decode/hosts.js';
import {machineDecoder} from '../decode/machine.js';
import {OWNERS} from '../owners/registry.js';

/** Decodes every kind that a module of either registry reads. */
export function createDecoder(): Decoder {
  return new Decoder([
    CLUSTER_DECODER,
    machineDecoder(),
    DRAIN_RULE_DECODER,
    ...HOST_DECODERS,
    ...[...CONTROLLERS, ...OWNERS].flatMap(({decoders = []}) => decoders),
  ]);
}
