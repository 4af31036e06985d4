import * as v from 'valibot';
import {DRAIN_RULE, type DrainRule} from '../model/workload.js';
import {list, read, section, text} from '../util/schema.js';
import {decoderOf} from './decoder.js';
import {decodeMetadata, labelSelector} from './metadata.js';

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
