import type {ByStyle} from '../../../model/conditions.js';
import {coreType} from '../../../model/kinds.js';
import type {Group} from '../../../model/objects.js';
import type {JsonObject, StringMap} from '../../../util/json.js';

/** A count, or a percentage such as `25%`. */
export type IntOrPercent = number | string;

export interface Selector {
  readonly labels: StringMap;
  /** An expression other than `In` with one value. The MachineSet controller fails on those. */
  readonly hasUnsupportedExpression: boolean;
}

export interface Templated extends Group {
  readonly selector: Selector;
  /** The Machine template's `spec`, with its two references reduced to group, kind, name and namespace. */
  readonly templateSpec: JsonObject;
  readonly order: string | undefined;
}

export interface MachineSet extends Templated {
  readonly availableReplicas: ByStyle<number>;
}

export interface MachineDeployment extends Templated {
  readonly strategy: 'RollingUpdate' | 'OnDelete';
  readonly maxSurge: IntOrPercent;
  readonly maxUnavailable: IntOrPercent;
  readonly maxRemediationsInFlight: IntOrPercent | undefined;
  /** `spec.paused`, which stops rollouts but not scaling. */
  readonly isRolloutPaused: boolean;
  readonly rolloutAfter: number | undefined;
}

export const MACHINE_SET = coreType<MachineSet>('MachineSet', 'ms');
export const MACHINE_DEPLOYMENT = coreType<MachineDeployment>('MachineDeployment', 'md');
