/** What a topology is rendered from. */

import {controllerOf} from '../../controllers/registry.js';
import type {ObjectId} from '../../model/manifest-change.js';
import type {Group, Reference} from '../../model/objects.js';
import type {JsonObject} from '../../util/json.js';
import type {ClusterClass, GroupClass, Part, Section, SourceRef} from './cluster-class.js';
import type {TopologyRules} from './rules.js';

/** One group of the topology, or its infrastructure cluster. */
export interface Entry {
  readonly section: Section;
  readonly name: string;
  /** As the topology has it. */
  readonly settings: unknown;
  readonly groupClass: GroupClass | undefined;
  readonly group: Group | undefined;
  /** An annotation holds back its upgrade. */
  readonly isHeld: boolean;
  readonly overrides: JsonObject;
  /** What its patches can read. */
  readonly data: JsonObject;
}

export interface Inputs {
  readonly id: ObjectId;
  /** In the newest API version. */
  readonly cluster: JsonObject;
  readonly clusterClass: ClusterClass | undefined;
  readonly sourceOf: (reference: SourceRef) => JsonObject | undefined;
  /** Those that exist, by `entryKey`. */
  readonly groups: ReadonlyMap<string, Group>;
  readonly rules: TopologyRules;
  /** The version that the groups are being moved to, unless they are held. */
  readonly upgradeTo: string | undefined;
  /** In place of the Cluster's own, as an earlier write has stored them. */
  readonly stored?: JsonObject;
}

/** The template that the controller has made for a group. */
export function copyOf(group: Group | undefined, part: Part): Reference | undefined {
  const [machine, bootstrap] = (group && controllerOf(group).edits.templates?.(group)) ?? [];
  const reference = {own: undefined, machine, bootstrap}[part];
  return reference?.name ? reference : undefined;
}
