/** A ClusterClass, read into the templates that it has for each part of a Cluster and the patches that apply to each. */

import {inVersion} from '../../model/decode/conversion.js';
import type {RawObject} from '../../model/decode/decoder.js';
import {CORE_GROUP, splitApiVersion} from '../../model/kinds.js';
import {type ObjectId, objectIdOf} from '../../model/manifest-change.js';
import {type JsonObject, listAt, textAt, valueAt, without} from '../../util/json.js';

/** The name of the list in a topology, or of its one control plane or infrastructure. */
export type Section = 'infrastructure' | 'controlPlane' | 'machineDeployments' | 'machinePools';

export const WORKER_SECTIONS = ['machineDeployments', 'machinePools'] as const;

/** `own` is the template of the control plane or of the infrastructure cluster itself. */
export type Part = 'own' | 'machine' | 'bootstrap';

export interface SourceRef extends ObjectId {
  readonly apiVersion: string;
}

export interface Patch {
  readonly name: string;
  readonly enabledIf: string | undefined;
  /** Those of the definitions that match one template. */
  readonly operations: readonly unknown[];
}

/** How one template is made. */
export interface Recipe {
  readonly part: Part;
  readonly source: SourceRef;
  readonly patches: readonly Patch[];
}

/** What a class has for one kind of group. */
export interface GroupClass {
  readonly section: Section;
  readonly name: string;
  readonly settings: unknown;
  readonly recipes: readonly Recipe[];
}

export interface ClusterClass extends ObjectId {
  readonly spec: unknown;
  /** By name, each with `required` and `schema`. */
  readonly variables: ReadonlyMap<string, unknown>;
  /** The patches that a server computes. */
  readonly external: readonly unknown[];
  readonly groups: readonly GroupClass[];
}

const IN_WORKERS = {bootstrap: ['bootstrap'], machine: ['infrastructure']};
const TEMPLATE_PLACES: Readonly<Record<Section, Partial<Record<Part, readonly string[]>>>> = {
  infrastructure: {own: []},
  controlPlane: {own: [], machine: ['machineInfrastructure']},
  machineDeployments: IN_WORKERS,
  machinePools: IN_WORKERS,
};

export function inNewestVersion(raw: JsonObject): JsonObject {
  return inVersion(raw as RawObject, `${CORE_GROUP}/v1beta2`);
}

export function readClass(id: ObjectId, raw: JsonObject): ClusterClass {
  const {spec, status} = inNewestVersion(raw);
  const groupClass = (section: Section, name: string, settings: unknown): GroupClass => ({
    section,
    name,
    settings,
    recipes: Object.entries(TEMPLATE_PLACES[section]).flatMap(([part, path]) => {
      const [apiVersion, kind, sourceName] = ['apiVersion', 'kind', 'name'].map((key) =>
        textAt(settings, ...path, 'templateRef', key),
      );
      if (!apiVersion || !kind || !sourceName) return [];
      const source = {
        apiGroup: splitApiVersion(apiVersion).apiGroup,
        apiVersion,
        kind,
        namespace: id.namespace,
        name: sourceName,
      };
      return {part: part as Part, source, patches: patchesFor(spec, source, {section, name})};
    }),
  });
  // An extension's variables are in the status alone.
  const discovered = listAt(status, 'variables').flatMap((variable) =>
    listAt(variable, 'definitions').flatMap((one) =>
      valueAt(one, 'from') === 'inline' ? [] : {...without(one), name: valueAt(variable, 'name')},
    ),
  );
  return {
    ...objectIdOf(id, id),
    spec,
    variables: new Map([...discovered, ...listAt(spec, 'variables')].map((one) => [textAt(one, 'name') ?? '', one])),
    external: listAt(spec, 'patches')
      .filter((patch) => valueAt(patch, 'external'))
      .map((patch) => without(patch, 'description')),
    groups: [
      ...(['infrastructure', 'controlPlane'] as const).map((section) =>
        groupClass(section, '', valueAt(spec, section)),
      ),
      ...WORKER_SECTIONS.flatMap((section) =>
        listAt(spec, 'workers', section).map((one) => groupClass(section, textAt(one, 'class') ?? '', one)),
      ),
    ],
  };
}

function patchesFor(spec: unknown, source: SourceRef, group: Pick<GroupClass, 'section' | 'name'>): Patch[] {
  return listAt(spec, 'patches').flatMap((patch) => {
    const matching = listAt(patch, 'definitions').filter((definition) => isSelected(definition, source, group));
    const operations = matching.flatMap((definition) => listAt(definition, 'jsonPatches'));
    return matching.length > 0
      ? {name: textAt(patch, 'name') ?? '', enabledIf: textAt(patch, 'enabledIf'), operations}
      : [];
  });
}

export function isSelected(
  definition: unknown,
  {apiVersion, kind}: SourceRef,
  {section, name}: Pick<GroupClass, 'section' | 'name'>,
): boolean {
  const selector = valueAt(definition, 'selector');
  if (valueAt(selector, 'apiVersion') !== apiVersion || valueAt(selector, 'kind') !== kind) return false;
  const resources = valueAt(selector, 'matchResources');
  if (section === 'controlPlane') return valueAt(resources, section) === true;
  if (section === 'infrastructure') return valueAt(resources, 'infrastructureCluster') === true;
  return listAt(resources, `${section.slice(0, -1)}Class`, 'names').some(
    (wanted) =>
      typeof wanted === 'string' &&
      (wanted === name ||
        (wanted.startsWith('*') && name.endsWith(wanted.slice(1))) ||
        (wanted.endsWith('*') && name.startsWith(wanted.slice(0, -1)))),
  );
}

export function sourcesOf(clusterClass: ClusterClass | undefined): SourceRef[] {
  return clusterClass?.groups.flatMap(({recipes}) => recipes.map(({source}) => source)) ?? [];
}

/** The Go templates in a patch. */
export function templatesIn({enabledIf, operations}: Patch): string[] {
  return [enabledIf, ...operations.map((one) => textAt(one, 'valueFrom', 'template'))].filter(
    (text) => text !== undefined,
  );
}
