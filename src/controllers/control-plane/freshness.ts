/** Whether a member is outdated, which decides its turn and whether a rollout replaces it. */
import type {Gap} from '../../model/gap.js';
import {ANNOTATION} from '../../model/keys.js';
import {kindId} from '../../model/kinds.js';
import {type ApiObject, conditionOf, type Group, type Machine, type Reference} from '../../model/objects.js';

export type Freshness =
  | {readonly state: 'up-to-date'}
  | {
      readonly state: 'outdated';
      readonly why: string;
      /** Set if this rests on a comparison that a client can get wrong. */
      readonly caveat?: string;
      /** The passing of time did it, so the controller's status can lag behind. */
      readonly followsClock?: boolean;
    }
  /** Without gaps, everything was read and the comparison still cannot be reproduced. */
  | {readonly state: 'unknown'; readonly gaps: readonly Gap[]};

export const UP_TO_DATE: Freshness = {state: 'up-to-date'};

/** From the Machine's `UpToDate` condition, where that is settled and reflects the control plane's latest spec. */
export function reportedFreshness(controlPlane: Group, machine: Machine): Freshness | undefined {
  const report = conditionOf(machine, 'newStyle', 'UpToDate');
  if (!controlPlane.hasObservedSpec || (report?.status !== 'True' && report?.status !== 'False')) return undefined;
  if (report.status === 'True' || report.reason === 'Updating') return UP_TO_DATE;
  // The controller writes a bulleted list.
  const why = report.message?.replaceAll(/^\* /gm, '').replaceAll('\n', ', ');
  return {state: 'outdated', why: why ?? 'says its UpToDate condition'};
}

export function runsOtherVersion(controlPlane: Group, machine: Machine): Freshness {
  return {state: 'outdated', why: `runs ${machine.version ?? 'no version'}, not ${controlPlane.version ?? ''}`};
}

/** The template that an infrastructure machine says it was made from. */
export function clonedFrom(infrastructure: ApiObject | undefined): {name: string; kindId: string} | undefined {
  const {[ANNOTATION.clonedFromName]: name, [ANNOTATION.clonedFromGroupKind]: kindId} =
    infrastructure?.annotations ?? {};
  return name === undefined || kindId === undefined ? undefined : {name, kindId};
}

/** Upstream: `matchesInfraMachine`. */
export function madeFromOtherTemplate(
  infrastructure: ApiObject | undefined,
  template: Reference | undefined,
): Freshness | undefined {
  const source = clonedFrom(infrastructure);
  const differs = source && template && (source.name !== template.name || source.kindId !== kindId(template));
  return differs ? {state: 'outdated', why: `made from ${source.name}, not ${template.name}`} : undefined;
}

export function describeFreshness(freshness: Freshness): string {
  if (freshness.state === 'outdated') return `outdated (${freshness.why})`;
  return freshness.state === 'unknown' ? 'perhaps outdated' : 'up to date';
}
