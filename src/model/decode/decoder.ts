import {type JsonObject, textAt, valueAt, without} from '../../util/json.js';
import {MalformedObject} from '../../util/schema.js';
import {type ApiKind, kindId, type ObjectType, splitApiVersion, typeReferredTo} from '../kinds.js';
import type {ApiObject} from '../objects.js';
import {decodeMetadata} from './metadata.js';

export interface RawObject extends JsonObject {
  readonly apiVersion: string;
  readonly kind: string;
}

export interface TypeDecoder {
  readonly type: ObjectType;
  readonly decode: (raw: JsonObject, apiVersion: string) => ApiObject;
}

export function decoderOf<Decoded extends ApiObject>(
  type: ObjectType<Decoded>,
  decode: (raw: JsonObject, apiVersion: string) => Decoded,
): TypeDecoder {
  return {type, decode};
}

export function kindOfRaw({kind, apiVersion}: RawObject): ApiKind {
  return {kind, apiGroup: splitApiVersion(apiVersion).apiGroup};
}

function secretsOf({kind, spec}: RawObject): Pick<ApiObject, 'secrets'> {
  if (!kind.endsWith('Cluster')) return {};
  const references = Object.entries(without(spec)).filter(([key]) => /(identity|secret|credentials)Ref$/i.test(key));
  const isSecret = (one: unknown): boolean =>
    (textAt(one, 'kind') ?? textAt(one, 'type') ?? 'Secret') === 'Secret' && !textAt(one, 'namespace');
  return {secrets: references.flatMap(([, one]) => (isSecret(one) && textAt(one, 'name')) || [])};
}

/** Turns raw objects, wherever they came from, into the model. */
export class Decoder {
  private readonly byKind = new Map<string, TypeDecoder>();

  constructor(private readonly decoders: readonly TypeDecoder[]) {
    for (const decoder of decoders) {
      const {kind, apiGroup, formerApiGroup = apiGroup} = decoder.type;
      this.byKind.set(kindId(decoder.type), decoder).set(kindId({kind, apiGroup: formerApiGroup}), decoder);
    }
  }

  get types(): ObjectType[] {
    return this.decoders.map(({type}) => type);
  }

  /** Undefined for a kind that no module models. */
  typeOf(kind: ApiKind): ObjectType | undefined {
    return this.byKind.get(kindId(kind))?.type;
  }

  /** Of a kind that no module models, such as a provider's own object for a Machine, little but the metadata is kept. */
  decode(raw: RawObject): ApiObject {
    const {apiGroup, version} = splitApiVersion(raw.apiVersion);
    const kind = {apiGroup, kind: raw.kind};
    const decoder = this.byKind.get(kindId(kind));
    if (!decoder) {
      const versions = {version: textAt(raw, 'spec', 'version'), runningVersion: textAt(raw, 'status', 'version')};
      const hosting =
        valueAt(raw, 'status', 'externalManagedControlPlane') === true ? {isHostedControlPlane: true} : {};
      return {
        type: typeReferredTo(kind),
        apiVersion: version,
        ...decodeMetadata(raw),
        ...hosting,
        ...versions,
        ...secretsOf(raw),
      };
    }
    const {versions = [version]} = decoder.type;
    const known = versions.find((one) => one === version);
    if (!known) throw new MalformedObject(`API version ${version} is not one of ${versions.join(', ')}`);
    return decoder.decode(raw, known);
  }
}
