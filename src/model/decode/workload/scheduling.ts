/** The parts of a spec that the scheduler looks at. */
import type {
  V1Affinity,
  V1Container,
  V1ContainerPort,
  V1NodeAffinity,
  V1PodAffinity,
  V1PodAffinityTerm,
  V1PodAntiAffinity,
  V1PodSpec,
  V1ResourceRequirements,
  V1Taint,
  V1Toleration,
  V1TopologySpreadConstraint,
} from '@kubernetes/client-node';
import * as v from 'valibot';
import {remember} from '../../../util/collections.js';
import {type JsonObject, valueAt} from '../../../util/json.js';
import {count, type Fields, list, maybe, read, type Schema, section, text} from '../../../util/schema.js';
import type {Needs, NodeTerm, Resources} from '../../workload.js';
import {labelSelector, requirements, stringMap} from '../metadata.js';

type Amounts = Readonly<Record<string, bigint>>;

const quantity = v.pipe(
  v.union([v.string(), v.number()], 'quantity'),
  v.transform((value) => parseQuantity(String(value))),
  v.bigint('quantity'),
);
export const amounts: Schema<Amounts> = v.nullish(v.record(v.string(), quantity), {});

export function toResources(thousandths: Amounts): Resources {
  return Object.fromEntries(
    Object.entries(thousandths).map(([name, amount]) => [
      name,
      Number(name === 'cpu' ? amount : roundedUp(amount, 1000n)),
    ]),
  );
}

export const taint = {key: text, value: text, effect: text} satisfies Fields<V1Taint>;

export const nodeTerms: Schema<NodeTerm[] | undefined> = maybe(
  v.pipe(
    v.object({nodeSelectorTerms: list(section({matchExpressions: requirements, matchFields: requirements}))}),
    v.transform(({nodeSelectorTerms}) =>
      nodeSelectorTerms.map(({matchExpressions, matchFields}) => ({labels: matchExpressions, fields: matchFields})),
    ),
  ),
);

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const resources = section({requests: amounts} satisfies Fields<V1ResourceRequirements>);
const containerStatuses = list(v.object({name: text, resources, allocatedResources: amounts}));
const statusSchema = v.object({containerStatuses, initContainerStatuses: containerStatuses});
const container = v.object({
  name: text,
  resources,
  restartPolicy: text,
  ports: list(v.object({hostPort: count, protocol: text, hostIP: text} satisfies Fields<V1ContainerPort>)),
} satisfies Fields<V1Container>);
const anyList = list(v.unknown());
const term = v.object({
  topologyKey: v.string(),
  labelSelector: maybe(labelSelector),
  namespaces: list(v.string()),
  namespaceSelector: maybe(labelSelector),
  matchLabelKeys: anyList,
  mismatchLabelKeys: anyList,
} satisfies Fields<V1PodAffinityTerm>);

const specSchema = v.object({
  containers: list(container),
  initContainers: list(container),
  resources,
  overhead: amounts,
  priority: v.nullish(v.number(), 0),
  tolerations: list(
    v.object({...taint, operator: text, tolerationSeconds: maybe(v.number())} satisfies Fields<V1Toleration>),
  ),
  nodeSelector: stringMap,
  affinity: section({
    nodeAffinity: section({[REQUIRED]: nodeTerms} satisfies Fields<V1NodeAffinity>),
    podAffinity: section({[REQUIRED]: anyList} satisfies Fields<V1PodAffinity>),
    podAntiAffinity: section({[REQUIRED]: list(term)} satisfies Fields<V1PodAntiAffinity>),
  } satisfies Fields<V1Affinity>),
  topologySpreadConstraints: list(v.object({whenUnsatisfiable: text} satisfies Fields<V1TopologySpreadConstraint>)),
  schedulerName: text,
  schedulingGates: anyList,
  resourceClaims: anyList,
} satisfies Fields<V1PodSpec>);
type Spec = v.InferOutput<typeof specSchema>;

const SPEC_FIELDS = Object.keys(specSchema.entries);

/** Decodes each distinct set of needs once.  A cluster has far fewer of them than Pods. A status is given only during a resize. */
export function needsDecoder(): (spec: JsonObject, resizing: JsonObject | undefined) => Needs {
  const known = new Map<string, Needs>();
  const relevantParts = (containers: unknown): unknown =>
    Array.isArray(containers)
      ? containers.map((one) => [
          valueAt(one, 'resources', 'requests'),
          valueAt(one, 'restartPolicy'),
          valueAt(one, 'ports'),
        ])
      : containers;
  return (spec, resizing) => {
    if (resizing) return toNeeds(whileResizing(read(specSchema, spec), resizing), true);
    const key = JSON.stringify(
      SPEC_FIELDS.map((field) => (/ontainers$/.test(field) ? relevantParts(spec[field]) : spec[field])),
    );
    return remember(known, key, () => toNeeds(read(specSchema, spec), false));
  };
}

/** Until a resize ends, the scheduler counts the most of what is asked for, allocated and in force. Upstream: `determineContainerReqs`. */
function whileResizing(spec: Spec, status: JsonObject): Spec {
  const reports = Object.values(read(statusSchema, status)).flat();
  const counted = (one: Spec['containers'][number]): Spec['containers'][number] => {
    const report = reports.find(({name}) => name === one.name);
    const all = report ? [report.resources.requests, report.allocatedResources] : [];
    return {...one, resources: {requests: all.reduce(larger, one.resources.requests)}};
  };
  return {...spec, containers: spec.containers.map(counted), initContainers: spec.initContainers.map(counted)};
}

function toNeeds(spec: Spec, isResizing: boolean): Needs {
  const {affinity} = spec;
  const terms = affinity.podAntiAffinity[REQUIRED];
  const running = [...spec.containers, ...spec.initContainers.filter(({restartPolicy}) => restartPolicy === 'Always')];
  const beyondTheModel = {
    'a topology spread constraint': spec.topologySpreadConstraints.some(
      ({whenUnsatisfiable}) => whenUnsatisfiable !== 'ScheduleAnyway',
    ),
    'a required Pod affinity': affinity.podAffinity[REQUIRED].length > 0,
    matchLabelKeys: terms.some(
      ({matchLabelKeys, mismatchLabelKeys}) => matchLabelKeys.length + mismatchLabelKeys.length > 0,
    ),
    'another scheduler': (spec.schedulerName ?? 'default-scheduler') !== 'default-scheduler',
    'a scheduling gate': spec.schedulingGates.length > 0,
    'a resource claim': spec.resourceClaims.length > 0,
    'a resize under way': isResizing,
  };
  return {
    requests: toResources(requestsOf(spec)),
    priority: spec.priority,
    tolerations: spec.tolerations.map(({tolerationSeconds, ...rest}) => ({...rest, seconds: tolerationSeconds})),
    nodeSelector: spec.nodeSelector,
    nodeAffinity: affinity.nodeAffinity[REQUIRED],
    antiAffinity: terms.map(({topologyKey, labelSelector, namespaces, namespaceSelector}) => ({
      topologyKey,
      selector: labelSelector,
      namespaces,
      namespaceSelector,
    })),
    hostPorts: running
      .flatMap(({ports}) => ports)
      .flatMap(({hostPort, protocol = 'TCP', hostIP}) =>
        hostPort ? [{port: hostPort, protocol, address: hostIP === '0.0.0.0' ? undefined : hostIP}] : [],
      ),
    notModelled: Object.entries(beyondTheModel).flatMap(([what, isPresent]) => (isPresent ? what : [])),
  };
}

const combined = (a: Amounts, b: Amounts, combine: (x: bigint, y: bigint) => bigint): Amounts =>
  Object.fromEntries(Object.keys({...a, ...b}).map((name) => [name, combine(a[name] ?? 0n, b[name] ?? 0n)]));
const sum = (a: Amounts, b: Amounts): Amounts => combined(a, b, (x, y) => x + y);
const larger = (a: Amounts, b: Amounts): Amounts => combined(a, b, (x, y) => (x > y ? x : y));

/** Upstream: `PodRequests` in component-helpers. */
function requestsOf({containers, initContainers, resources, overhead}: Spec): Amounts {
  let [sidecars, peak]: [Amounts, Amounts] = [{}, {}];
  for (const {
    restartPolicy,
    resources: {requests},
  } of initContainers) {
    if (restartPolicy === 'Always') sidecars = sum(sidecars, requests);
    else peak = larger(peak, sum(sidecars, requests));
  }
  const running = containers.map((one) => one.resources.requests).reduce(sum, sidecars);
  return sum({...larger(running, peak), ...resources.requests, pods: 1000n}, overhead);
}

const QUANTITY = /^\+?(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,2}))?$/;
const DECIMAL_POWERS: Readonly<Record<string, number>> = {n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18};

/** A Kubernetes quantity in thousandths, rounded up as the API server does. The libraries for this use floats. */
export function parseQuantity(text: string): bigint | undefined {
  const [, whole = '', fraction = '', binary, decimal = '', exponent] = (text.length < 64 && QUANTITY.exec(text)) || [];
  if (whole + fraction === '') return undefined;
  const digits = BigInt(whole + fraction) << BigInt(binary ? 10 * ('KMGTPE'.indexOf(binary) + 1) : 0);
  const power = (DECIMAL_POWERS[decimal] ?? Number(exponent ?? 0)) + 3 - fraction.length;
  return power >= 0 ? digits * 10n ** BigInt(power) : roundedUp(digits, 10n ** BigInt(-power));
}

function roundedUp(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor - 1n) / divisor;
}
