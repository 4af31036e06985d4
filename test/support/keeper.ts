import {setTimeout as sleep} from 'node:timers/promises';
import {hasHoldHook, reportDeletions} from './holds.js';

/**
 * Plays a controller that keeps a group at its count. It makes Machines that are Ready a moment later, and for a surplus
 * it deletes the marked ones and then the oldest, which is a bystander. It honours the hooks of a hold, and knows no other rule.
 */
class Keeper {
  /** The counts that it has seen, without repeats, the Machines that went, and the fewest that were Ready at once. */
  counts = [];
  gone = [];
  leastReady = Infinity;
  mostDeleting = 0;
  made = 0;
  passes = 0;
  /** While these are false, new Machines get no Node, and deleted ones stay. */
  hasCapacity = true;
  drains = true;
  isPaused = false;
  isStopped = false;

  constructor(state, {group = 'machinedeployments/web', set = 'machinesets/web-0', passOn, ...switches}) {
    Object.assign(this, {state, group, set: set ?? group, passOn}, switches);
  }

  async run() {
    while (!this.isStopped) {
      const written = this.state.server.nextWrite(this.state.namespace);
      if (!this.isPaused) await this.reconcile();
      this.passes++;
      await Promise.all([sleep(150), written]);
    }
  }

  /** Waits until it has seen all that was written so far. */
  async settle() {
    const enough = this.passes + 2;
    for (; this.passes < enough; await sleep(25)) this.state.wakeWaiters();
  }

  /** It does nothing more until `isPaused` is cleared. */
  async pause() {
    this.isPaused = true;
    await this.settle();
  }

  async reconcile() {
    const {state, group, set} = this;
    await this.passOn?.();
    const {
      spec: {replicas},
    } = await state.get(group);
    if (this.counts.at(-1) !== replicas) this.counts.push(replicas);
    const {
      metadata: {uid},
    } = await state.get(set);
    const members = (await state.get('machines')).items
      .filter(({metadata}) => metadata.ownerReferences?.[0].uid === uid)
      .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp));
    this.model ??= members[0];
    const living = members.filter(({metadata}) => !metadata.deletionTimestamp);
    const ready = living.filter(({status}) => status?.nodeRef);
    this.leastReady = Math.min(this.leastReady, ready.length);
    this.mostDeleting = Math.max(this.mostDeleting, members.length - living.length);

    await reportDeletions(state);
    for (const member of members) {
      const [{name, deletionTimestamp}, {status}] = [member.metadata, member];
      if (deletionTimestamp && this.drains && !hasHoldHook(member)) {
        await state.finishDeleting(name);
        this.gone.push(name);
      } else if (!status?.nodeRef && name.startsWith('new') && this.hasCapacity) {
        await state.patch(`machines/${name}/status`, {status: {...this.model.status, nodeRef: {name: `node-${name}`}}});
      }
    }
    // As upstream, it counts a Machine that is being deleted until it is gone.
    if (members.length < replicas) await this.make();
    const isMarked = ({metadata}) => Number(state.mark in (metadata.annotations ?? {}));
    const surplus = living
      .toSorted((a, b) => isMarked(b) - isMarked(a))
      .slice(0, Math.max(living.length - replicas, 0));
    for (const {metadata} of surplus) await state.startDeleting(metadata.name);

    for (const holder of new Set([set, group])) {
      let object = await state.get(holder);
      if (holder !== group && object.spec.replicas !== replicas) object = await state.patch(holder, {spec: {replicas}});
      // Its status never counts more Machines than a list shows.
      const status = {
        observedGeneration: object.metadata.generation,
        replicas: Math.min(living.length - surplus.length, replicas - 1),
      };
      if (Object.entries(status).some(([key, value]) => object.status[key] !== value))
        await state.patch(`${holder}/status`, {status});
    }
  }

  make() {
    const {
      apiVersion,
      kind,
      metadata: {labels, ownerReferences, finalizers},
      spec,
    } = this.model;
    const name = `new${++this.made}`;
    return this.state.server.call('POST', this.state.path('machines'), {
      apiVersion,
      kind,
      metadata: {name, labels, ownerReferences, finalizers},
      spec: {...spec, providerID: `test://${name}`},
    });
  }
}

export async function withKeeper(state, options, use) {
  state.isPlayed = true;
  const keeper = new Keeper(state, options);
  await keeper.reconcile();
  const running = keeper.run();
  try {
    return await use(keeper);
  } finally {
    keeper.isStopped = true;
    state.wakeWaiters();
    await running;
  }
}
