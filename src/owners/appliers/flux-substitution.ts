/** Fills in `${NAME}` as a Flux Kustomization does. Upstream: `SubstituteVariables` in fluxcd/pkg. */

import type {ApplyRules} from '../../model/applying.js';
import {CONFIG_MAP} from '../../model/kinds.js';
import {isJsonObject, type JsonObject, textAt, tryJson, valueAt, without} from '../../util/json.js';

const PLACEHOLDER = /\$\$|\$\{(\w+)(?:(:?)[=-]([^${}]*))?\}/g;

export const substitute: NonNullable<ApplyRules['substitute']> = (manifest, kustomization, read) => {
  const postBuild = valueAt(kustomization, 'spec', 'postBuild');
  const setting = (map: string): unknown =>
    valueAt(manifest, 'metadata', map, 'kustomize.toolkit.fluxcd.io/substitute');
  if (!isJsonObject(postBuild) || ['labels', 'annotations'].map(setting).includes('disabled')) return manifest;

  const namespace = textAt(kustomization, 'metadata', 'namespace') ?? '';
  const sources = [postBuild.substituteFrom ?? []].flat().map((source) => {
    const name = textAt(source, 'name') ?? '';
    // A value from a Secret must never get into a plan.
    return textAt(source, 'kind') === CONFIG_MAP.kind ? read({...CONFIG_MAP, namespace, name}) : undefined;
  });
  // A later source wins, so those before one that was not read tell nothing.
  const firstSure = sources.lastIndexOf(undefined) + 1;
  const maps = [...sources.slice(firstSure).map((source) => source?.data), postBuild.substitute];
  const variables = new Map(maps.flatMap((map) => Object.entries(without(map))));

  const fillText = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, name?: string, colon?: string, fallback?: string) => {
      if (name === undefined) return '$';
      if (!variables.has(name)) return firstSure > 0 ? whole : (fallback ?? '');
      const value = String(variables.get(name)).replaceAll('\n', '');
      return value === '' && colon ? (fallback ?? '') : value;
    });
  const fill = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(fill);
    if (isJsonObject(value)) return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, fill(child)]));
    if (typeof value !== 'string' || !value.includes('$')) return value;
    // Flux fills in the text of the YAML, which is then read again.
    const text = fillText(value);
    return /^(\d+|true|false)$/.test(text) ? (tryJson(text) ?? text) : text;
  };
  return fill(manifest) as JsonObject;
};
