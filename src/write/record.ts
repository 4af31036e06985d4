import type {CoreV1Event, V1SelfSubjectReview} from '@kubernetes/client-node';
import {hasStatus} from '../kube/api-errors.js';
import {userIn} from '../kube/connect/entries.js';
import {pathOf} from '../kube/discovery.js';
import {holdNoteOn} from '../model/hold-note.js';
import type {Group, Machine} from '../model/objects.js';
import {describeRecord, RECORD, type RemovalRecord} from '../model/records.js';
import {EVENTS} from '../read/cluster/listings.js';
import {byName} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {valueAt} from '../util/json.js';
import {formatTime} from '../util/time.js';
import {FIELD_MANAGER} from './mark/annotations.js';
import type {Removal} from './remove/types.js';
import type {Session} from './session.js';

const MAX_MESSAGE = 1000;
const PATIENCE = 5000;

export interface Deed extends Pick<RemovalRecord, 'operation' | 'replicas'> {
  readonly group: Group;
  readonly machines: readonly Machine[];
  readonly reason: string | undefined;
}

export function deedOf({group, named, count, request: {reason, replacing}}: Removal): Deed {
  // An earlier run may have lowered the count.
  const {from} = named.map(holdNoteOn).find(Boolean) ?? count;
  return {
    group,
    machines: named,
    reason,
    operation: replacing ? 'replace' : 'remove',
    replicas: {from: replacing ? count.to : from, to: count.to},
  };
}

/** Leaves Events on groups, as a mark's reason dies with its Machine. A failure is said once, and stops nothing. */
export class Recorder {
  private user: Promise<string> | undefined;
  private hasFailed = false;
  private readonly recorded = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly onNotice: ((text: string) => void) | undefined,
  ) {}

  async record({group, machines, reason, ...what}: Deed): Promise<void> {
    const [first] = machines.toSorted(byName);
    if (!first || this.hasFailed || this.recorded.has(first.uid)) return;
    this.recorded.add(first.uid);
    const {type, namespace, name, uid, apiVersion} = group;
    const record: RemovalRecord = {
      version: 1,
      ...what,
      time: formatTime(this.session.reader.now()),
      user: await (this.user ??= this.whoAmI()),
      cluster: group.clusterName,
      group: {kind: type.kind, namespace, name},
      machines: machines.map(({name, node = null}) => ({name, node})),
      reason: reason ?? null,
    };
    const event: CoreV1Event = {
      // A second run for the same Machines finds this name taken.
      metadata: {
        name: `${name}.${first.uid}`.toLowerCase().slice(0, 253),
        labels: {[RECORD]: what.operation},
        annotations: {[RECORD]: JSON.stringify(record)},
      },
      involvedObject: {apiVersion: `${type.apiGroup}/${apiVersion}`, kind: type.kind, namespace, name, uid},
      type: 'Normal',
      reason: what.operation === 'remove' ? 'MachinesRemoved' : 'MachinesReplaced',
      message: describeRecord(record).slice(0, MAX_MESSAGE),
      source: {component: FIELD_MANAGER},
      firstTimestamp: new Date(record.time),
      lastTimestamp: new Date(record.time),
      count: 1,
    };
    await this.post(pathOf(EVENTS, namespace), event).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      this.hasFailed = !hasStatus(error, 409);
      const why = hasStatus(error, 403)
        ? `Ask for the "create" permission on events in namespace ${namespace}.`
        : error.message;
      if (this.hasFailed) this.onNotice?.(`No Event was left as a record of this. ${why}`);
    });
  }

  /** Servers before Kubernetes 1.28 do not say, and then the kubeconfig has to do. */
  private async whoAmI(): Promise<string> {
    const {config, description} = this.session.reader.client.connection;
    const review = {apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview'} satisfies V1SelfSubjectReview;
    const answer = await this.post(`/apis/${review.apiVersion}/selfsubjectreviews`, review).catch(() => undefined);
    const name = valueAt(answer, 'status', 'userInfo', 'username');
    return typeof name === 'string' ? name : (userIn(config).impersonateUser ?? `the user of ${description}`);
  }

  private post(path: string, value: unknown): Promise<unknown> {
    return this.session.reader.client.send({
      method: 'POST',
      path,
      body: {type: 'application/json', value},
      deadline: PATIENCE,
      signal: this.session.signal,
    });
  }
}
