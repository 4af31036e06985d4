import * as v from 'valibot';
import {list, read, section, text} from '../../util/schema.js';
import {BARE_METAL_HOST, TINKERBELL_MACHINE} from '../hosts.js';
import {DRAIN_RULE, type DrainRule} from '../workload.js';
import {decoderOf, type TypeDecoder} from './decoder.js';
import {decodeMetadata, labelSelector, reference} from './metadata.js';

const hostSchema = v.object({spec: section({consumerRef: reference, hardwareName: text})});

export const HOST_DECODERS: readonly TypeDecoder[] = [
  decoderOf(BARE_METAL_HOST, (raw, apiVersion) => ({
    type: BARE_METAL_HOST,
    apiVersion,
    ...decodeMetadata(raw),
    consumer: read(hostSchema, raw).spec.consumerRef,
  })),
  decoderOf(TINKERBELL_MACHINE, (raw, apiVersion) => ({
    type: TINKERBELL_MACHINE,
    apiVersion,
    ...decodeMetadata(raw),
    hardware: read(hostSchema, raw).spec.hardwareName,
  })),
];

const schema = v.object({
  spec: section({
    drain: section({behavior: text, order: v.nullish(v.number(), 0)}),
    machines: list(section({selector: labelSelector, clusterSelector: labelSelector})),
    pods: list(section({selector: labelSelector, namespaceSelector: labelSelector})),
  }),
});

export const DRAIN_RULE_DECODER = decoderOf(DRAIN_RULE, (raw, apiVersion): DrainRule => {
  const {drain, machines, pods} = read(schema, raw).spec;
  return {type: DRAIN_RULE, apiVersion, ...decodeMetadata(raw), ...drain, machines, pods};
});
