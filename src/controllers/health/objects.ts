/** A MachineHealthCheck of either API. Timeouts are in milliseconds. */

import parseDuration from 'parse-duration';
import * as v from 'valibot';
import {decoderOf, type TypeDecoder} from '../../model/decode/decoder.js';
import {decodeMetadata, labelSelector} from '../../model/decode/metadata.js';
import {coreType, type ObjectType} from '../../model/kinds.js';
import type {ApiObject} from '../../model/objects.js';
import type {LabelSelector} from '../../model/selector.js';
import {count, intOrPercent, list, maybe, read, section, text} from '../../util/schema.js';
import {capitalised} from '../../util/words.js';
import type {Bounds} from '../annotations.js';
import {OPENSHIFT_GROUP} from '../openshift/objects.js';
import type {IntOrPercent} from '../workers/objects.js';

export interface ConditionTest {
  readonly type: string;
  readonly status: string;
  readonly timeout: number;
}

export interface HealthCheck extends ApiObject {
  readonly clusterName: string | undefined;
  readonly selector: LabelSelector;
  /** 0 is off. */
  readonly startupTimeout: number;
  readonly ofNode: readonly ConditionTest[];
  readonly ofMachine: readonly ConditionTest[];
  readonly maxUnhealthy: IntOrPercent;
  /** It overrides `maxUnhealthy`. */
  readonly range: Bounds | undefined;
  /** The kind of template with which another controller remediates. */
  readonly remediator: string | undefined;
  /** As its status has them, which lags by a run. */
  readonly reported:
    {readonly targets: readonly string[]; readonly expected: number; readonly healthy: number} | undefined;
}

export const HEALTH_CHECK = coreType<HealthCheck>('MachineHealthCheck', 'mhc');
export const OPENSHIFT_HEALTH_CHECK: ObjectType<HealthCheck> = {
  ...HEALTH_CHECK,
  apiGroup: OPENSHIFT_GROUP,
  versions: ['v1beta1'],
};

const duration = maybe(
  v.pipe(
    v.string('duration'),
    v.transform((value) => parseDuration(value) ?? NaN),
    v.number('duration'),
  ),
);
const tests = list(
  v.object({
    type: v.string(),
    status: v.union([v.string(), v.boolean()], 'status'),
    timeout: duration,
    timeoutSeconds: count,
  }),
);
const range = maybe(v.pipe(v.string(), v.regex(/^\[\d+-\d+\]$/, 'range')));

const schema = v.object({
  spec: section({
    clusterName: text,
    selector: labelSelector,
    nodeStartupTimeout: duration,
    unhealthyConditions: tests,
    unhealthyMachineConditions: tests,
    maxUnhealthy: intOrPercent,
    unhealthyRange: range,
    remediationTemplate: section({kind: text}),
    checks: section({
      nodeStartupTimeoutSeconds: count,
      unhealthyNodeConditions: tests,
      unhealthyMachineConditions: tests,
    }),
    remediation: section({
      triggerIf: section({unhealthyLessThanOrEqualTo: intOrPercent, unhealthyInRange: range}),
      templateRef: section({kind: text}),
    }),
  }),
  status: section({expectedMachines: count, currentHealthy: count, targets: list(v.string())}),
});

const DEFAULT_STARTUP = 600_000;

function testsIn(...lists: readonly v.InferOutput<typeof tests>[]): ConditionTest[] {
  return lists.flat().map(({type, status, timeout, timeoutSeconds = 0}) => ({
    type,
    status: capitalised(String(status)),
    timeout: timeout ?? timeoutSeconds * 1000,
  }));
}

export const HEALTH_CHECK_DECODERS: readonly TypeDecoder[] = [HEALTH_CHECK, OPENSHIFT_HEALTH_CHECK].map((type) =>
  decoderOf(type, (raw, apiVersion): HealthCheck => {
    const {spec, status} = read(schema, raw);
    const {checks, remediation} = spec;
    const [min, max] =
      (remediation.triggerIf.unhealthyInRange ?? spec.unhealthyRange)?.match(/\d+/g)?.map(Number) ?? [];
    const {expectedMachines: expected, currentHealthy: healthy = 0, targets} = status;
    return {
      type,
      apiVersion,
      ...decodeMetadata(raw),
      clusterName: spec.clusterName,
      selector: spec.selector,
      startupTimeout:
        spec.nodeStartupTimeout ??
        (checks.nodeStartupTimeoutSeconds === undefined ? DEFAULT_STARTUP : checks.nodeStartupTimeoutSeconds * 1000),
      ofNode: testsIn(checks.unhealthyNodeConditions, spec.unhealthyConditions),
      ofMachine: testsIn(checks.unhealthyMachineConditions, spec.unhealthyMachineConditions),
      maxUnhealthy: remediation.triggerIf.unhealthyLessThanOrEqualTo ?? spec.maxUnhealthy ?? '100%',
      range: min === undefined || max === undefined ? undefined : {min, max},
      remediator: remediation.templateRef.kind ?? spec.remediationTemplate.kind,
      reported: expected === undefined ? undefined : {targets, expected, healthy},
    };
  }),
);
