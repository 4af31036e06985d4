import * as v from 'valibot';
import {BARE_METAL_HOST, TINKERBELL_MACHINE} from '../model/hosts.js';
import {read, section, text} from '../util/schema.js';
import {decoderOf, type TypeDecoder} from './decoder.js';
import {decodeMetadata, reference} from './metadata.js';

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
