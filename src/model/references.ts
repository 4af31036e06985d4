/** Finds what an object of any kind refers to by name. */

import {isJsonObject, textAt} from '../util/json.js';
import {capitalised} from '../util/words.js';
import type {Link} from './applying.js';
import {CONFIG_MAP, SECRET, splitApiVersion} from './kinds.js';

const PLAIN_KEYS: readonly string[] = ['name', 'namespace', 'key', 'optional'];

/** A reference without a kind is taken to mean a ConfigMap or a Secret. `isSkipped` sees paths without list entries. */
export function referencesIn(
  value: unknown,
  isSkipped: (field: string) => boolean = () => false,
  field = '',
): Omit<Link, 'tie'>[] {
  if (isSkipped(field)) return [];
  if (Array.isArray(value)) return value.flatMap((item) => referencesIn(item, isSkipped, field));
  if (typeof value === 'string') {
    // Rancher writes NAMESPACE:NAME.
    const [name, namespace] = value.split(':').reverse();
    return /(secret|configMap)(Name)?$/i.test(field) ? configuration(name, namespace) : [];
  }
  if (!isJsonObject(value)) return [];
  const [kind, name, namespace, apiVersion] = ['kind', 'name', 'namespace', 'apiVersion'].map((key) =>
    textAt(value, key),
  );
  const apiGroup = textAt(value, 'apiGroup') ?? (apiVersion && splitApiVersion(apiVersion).apiGroup);
  if (kind && name) return [{apiGroup, kind: capitalised(kind), namespace, name}];
  if (name && Object.keys(value).every((key) => PLAIN_KEYS.includes(key))) return configuration(name, namespace);
  return Object.entries(value).flatMap(([key, child]) =>
    referencesIn(child, isSkipped, field ? `${field}.${key}` : key),
  );
}

function configuration(name: string | undefined, namespace: string | undefined): Omit<Link, 'tie'>[] {
  return name ? [CONFIG_MAP, SECRET].map((kind) => ({...kind, namespace, name})) : [];
}
