/** Compares a rendering with the template that the controller has made, and with another rendering. */

import parseDuration from 'parse-duration';
import {entryOf, isList} from '../../go-template/values.js';
import {inVersion} from '../../model/decode/conversion.js';
import type {RawObject} from '../../model/decode/decoder.js';
import {parseQuantity} from '../../model/decode/workload/scheduling.js';
import type {ApiKind} from '../../model/kinds.js';
import {isEqual, isJsonObject, type JsonObject, type StringMap, valueAt} from '../../util/json.js';
import type {Recipe} from './cluster-class.js';
import {pathOfOperation, type Write} from './json-patch.js';
import type {Rendering} from './renderer.js';

/** One value that differs between two renderings. */
export interface Alteration {
  readonly path: readonly string[];
  /** No default and no webhook can take it back. */
  readonly isSure: boolean;
}

/** These are defaulted by rules that are known, and the first may be edited in place. */
export const KUBEADM_TEMPLATES = ['KubeadmConfigTemplate', 'KubeadmControlPlaneTemplate'];
const KUBEADM_DEFAULTS: StringMap = {format: 'cloud-config', imagePullPolicy: 'IfNotPresent'};

export function isKubeadms({kind}: Pick<ApiKind, 'kind'>): boolean {
  return KUBEADM_TEMPLATES.includes(kind);
}

function isZero(value: unknown): boolean {
  return isList(value) ? value.length === 0 : isJsonObject(value) ? Object.values(value).every(isZero) : !value;
}

function isRespelt(a: unknown, b: unknown): boolean {
  const [first = '', second = ''] = [a, b].map((value) =>
    ['string', 'number'].includes(typeof value) ? String(value) : '',
  );
  const isAlike = (parse: (text: string) => unknown): boolean =>
    parse(first) !== undefined && parse(first) === parse(second);
  return (
    isAlike(parseQuantity) ||
    isAlike((text) => (/^([\d.]{1,20}(ms|[smh])){1,4}$/.test(text) ? parseDuration(text) : undefined))
  );
}

type Visitor = (from: unknown, to: unknown, path: readonly string[]) => void;

/** Lists of one length are compared entry by entry, as their order counts. */
function visitDifferences(from: unknown, to: unknown, visit: Visitor, path: readonly string[] = []): void {
  if (from === to || (from ?? to ?? undefined) === undefined) return;
  const [a, b] = [from ?? {}, to ?? {}];
  if (isJsonObject(a) && isJsonObject(b)) {
    const keys = Object.keys({...a, ...b});
    for (const key of keys) visitDifferences(entryOf(a, key), entryOf(b, key), visit, [...path, key]);
    if (keys.length === 0 && !(from && to)) visit(from ?? undefined, to ?? undefined, path);
  } else if (isList(a) && isList(b) && a.length === b.length) {
    a.forEach((item, index) => visitDifferences(item, b[index], visit, [...path, String(index)]));
  } else visit(from ?? undefined, to ?? undefined, path);
}

function isKubeadmDefault(from: unknown, to: unknown, path: readonly string[]): boolean {
  const value = entryOf(KUBEADM_DEFAULTS, path.at(-1) ?? '');
  return value !== undefined && (from ?? value) === value && (to ?? value) === value;
}

const startsWith = (path: readonly string[], start: readonly string[]): boolean =>
  start.every((key, index) => path[index] === key);

/** Whether two paths touch the same value. A list counts whole, since an entry moves the others. */
export function touchesPath(a: readonly string[], b: readonly string[]): boolean {
  const [first = [], second = []] = [a, b].map((path) => {
    const end = path.findIndex((key) => /^(-|\d+)$/.test(key));
    return end < 0 ? path : path.slice(0, end);
  });
  return startsWith(first, second) || startsWith(second, first);
}

/**
 * The proof of the engine. The copy may have more than the rendering only where a provider's default can explain that:
 * never under a path that a patch writes, enabled or not, lest a patch pass that was skipped here by mistake.
 */
export function reproduces({template}: Rendering, {patches, part}: Recipe, copy: RawObject): boolean {
  const patched = patches.flatMap(({operations}) => operations.map(pathOfOperation));
  const isClosed = (path: readonly string[]): boolean =>
    isKubeadms(template) && (part !== 'own' || path.includes('kubeadmConfigSpec'));
  let isSame = true;
  visitDifferences({spec: inVersion(template, copy.apiVersion).spec}, {spec: copy.spec}, (from, to, path) => {
    const isDefault = from === undefined && !isClosed(path) && !patched.some((one) => touchesPath(one, path));
    isSame &&=
      isDefault ||
      (isZero(from) && isZero(to)) ||
      (isKubeadms(template) && (isKubeadmDefault(from, to, path) || isRespelt(from, to)));
  });
  return isSame;
}

/** `copy` shows a provider's defaults. Without one, nothing that is added is sure. */
export function alterationsBetween(before: RawObject, after: RawObject, copy: JsonObject | undefined): Alteration[] {
  const isKnown = isKubeadms(after);
  if (before.apiVersion !== after.apiVersion && !isKnown) return [{path: ['apiVersion'], isSure: false}];
  const alterations: Alteration[] = [];
  visitDifferences({spec: inVersion(before, after.apiVersion).spec}, {spec: after.spec}, (from, to, path) => {
    if (isKnown && isKubeadmDefault(from, to, path)) return;
    const present = path.reduce<unknown>((holder, key) => valueAt(holder, isList(holder) ? Number(key) : key), copy);
    const mayVanish = isKnown
      ? (isZero(from) && isZero(to)) ||
        (before.apiVersion !== after.apiVersion && (from === undefined || to === undefined))
      : to === undefined ||
        (isZero(to) && (isZero(from) || to === '' || isList(to))) ||
        (from === undefined && (isEqual(present, to) || isRespelt(present, to)));
    alterations.push({path, isSure: !mayVanish && !isRespelt(from, to)});
  });
  return alterations;
}

/** What the API server would not take, as far as that shows without its schema. It completes "patch x writes ...". */
export function whatIsRejected(
  {value: written, path}: Write,
  template: RawObject,
  earlier: RawObject | undefined,
): string | undefined {
  // A later patch may have filled it.
  const value = path.some((key) => /^(-|\d+)$/.test(key)) ? written : valueAt(template, ...path);
  const holds = (inner: unknown, key: string, test: (one: unknown, key: string) => boolean): boolean =>
    test(inner, key) ||
    (typeof inner === 'object' &&
      inner !== null &&
      Object.entries(inner).some(([name, child]) => holds(child, name, test)));
  const name = path.at(-1) ?? '';
  if (holds(value, name, (one) => one === null)) return 'a null';
  if (!isKubeadms(template)) return undefined;
  if (
    template.apiVersion.endsWith('/v1beta2') &&
    holds(value, name, (one, key) => isList(one) && one.length === 0 && key !== 'taints')
  )
    return 'an empty list';
  const old = earlier?.apiVersion === template.apiVersion ? valueAt(earlier, ...path) : undefined;
  const isUnquoted = holds(
    value,
    name,
    (one, key) => /^(value|content|permissions)$/.test(key) && ['number', 'boolean'].includes(typeof one),
  );
  const isRetyped =
    old !== undefined &&
    value !== undefined &&
    name !== 'maxSurge' &&
    (typeof old !== typeof value || isList(old) !== isList(value));
  return isUnquoted || isRetyped ? 'a value of the wrong type' : undefined;
}
