/** OpenShift's machine-api. It shares the names of its kinds with Cluster API, and little else. */

import * as v from 'valibot';
import {conditions} from '../../model/decode/conditions.js';
import {decodeGroup, templateMetadata} from '../../model/decode/group.js';
import {markTraces} from '../../model/decode/machine.js';
import {carriesStatus, labelSelector, metadata} from '../../model/decode/metadata.js';
import type {ObjectType} from '../../model/kinds.js';
import type {Group, Machine} from '../../model/objects.js';
import type {LabelSelector} from '../../model/selector.js';
import type {JsonObject, StringMap} from '../../util/json.js';
import {list, maybe, read, section, text, time} from '../../util/schema.js';
import type {Hook} from '../machine/hook.js';

export const OPENSHIFT_GROUP = 'machine.openshift.io';

export interface OpenShiftMachine extends Machine {
  readonly hooks: Readonly<Record<'preDrain' | 'preTerminate', readonly Hook[]>>;
}

export interface OpenShiftSet extends Group {
  readonly selector: LabelSelector;
  readonly deletePolicy: string | undefined;
  /** Which API's controller is in charge, while the two can be migrated between. */
  readonly authority: {readonly spec: string | undefined; readonly status: string | undefined};
}

function openShiftType<Decoded>(kind: string, version: string, short?: string): ObjectType<Decoded> {
  return {apiGroup: OPENSHIFT_GROUP, kind, plural: `${kind.toLowerCase()}s`, short, versions: [version]};
}

export const OPENSHIFT_MACHINE = openShiftType<OpenShiftMachine>('Machine', 'v1beta1', 'ma');
export const OPENSHIFT_SET = openShiftType<OpenShiftSet>('MachineSet', 'v1beta1', 'ms');
export const OPENSHIFT_CONTROL_PLANE = openShiftType<Group>('ControlPlaneMachineSet', 'v1');

const clusterNameIn = (labels: StringMap): string => labels[`${OPENSHIFT_GROUP}/cluster-api-cluster`] ?? '';

const hooks = list(v.object({name: v.string(), owner: text}));
const machineSchema = v.object({
  metadata,
  spec: section({providerID: text, lifecycleHooks: section({preDrain: hooks, preTerminate: hooks})}),
  status: section({
    phase: text,
    nodeRef: maybe(v.object({name: v.nullish(v.string(), '')})),
    addresses: list(v.object({address: v.string()})),
    lastUpdated: time,
    errorReason: maybe(v.string()),
    errorMessage: maybe(v.string()),
    conditions,
  }),
});

export function decodeOpenShiftMachine(raw: JsonObject, apiVersion: string): OpenShiftMachine {
  const {metadata: meta, spec, status} = read(machineSchema, raw);
  const {labels} = meta.identity;
  return {
    type: OPENSHIFT_MACHINE,
    apiVersion,
    ...meta.identity,
    ...markTraces(meta),
    clusterName: clusterNameIn(labels),
    version: undefined,
    failureDomain: labels[`${OPENSHIFT_GROUP}/zone`] || undefined,
    node: status.nodeRef?.name,
    providerID: spec.providerID,
    addresses: status.addresses.map(({address}) => address),
    phase: status.phase,
    carriesStatus: carriesStatus(raw),
    // Even an empty one counts.
    hasFailure: status.errorReason !== undefined || status.errorMessage !== undefined,
    conditions: {oldStyle: status.conditions, newStyle: []},
    certificatesExpireAt: undefined,
    startedAt: status.lastUpdated,
    deletion: {},
    infrastructureRef: undefined,
    configRef: undefined,
    convertedFrom: undefined,
    hooks: spec.lifecycleHooks,
  };
}

const setSchema = v.object({
  spec: v.object({
    selector: labelSelector,
    template: section({metadata: templateMetadata}),
    deletePolicy: text,
    authoritativeAPI: text,
  }),
  status: section({authoritativeAPI: text}),
});

export function decodeOpenShiftSet(raw: JsonObject, apiVersion: string): OpenShiftSet {
  const {spec, status} = read(setSchema, raw);
  const group = decodeGroup(raw, apiVersion);
  return {
    type: OPENSHIFT_SET,
    ...group,
    clusterName: clusterNameIn({...spec.template.metadata.labels, ...group.labels}),
    templateMetadata: spec.template.metadata,
    version: undefined,
    selector: spec.selector,
    deletePolicy: spec.deletePolicy,
    authority: {spec: spec.authoritativeAPI, status: status.authoritativeAPI},
  };
}

export function decodeOpenShiftControlPlane(raw: JsonObject, apiVersion: string): Group {
  const group = decodeGroup(raw, apiVersion);
  const {labels} = read(v.object({spec: v.object({selector: labelSelector})}), raw).spec.selector;
  return {
    type: OPENSHIFT_CONTROL_PLANE,
    ...group,
    clusterName: clusterNameIn({...labels, ...group.labels}),
    templateMetadata: {labels: {}, annotations: {}},
    version: undefined,
  };
}
