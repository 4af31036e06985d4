import {passCountOn, reportDeletions} from './holds.js';

/**
 * Plays the controller: once a count has fallen, it deletes the Machines that the test names.
 * It knows none of the product's rules, or the tests would only agree with themselves.
 */
export class StandIn {
  isStopped = false;
  done;

  constructor(state, {count = () => state.replicas(), fallsTo, deletes, holds = false, passOn, then}) {
    this.state = state;
    this.done = (async () => {
      while (!this.isStopped) {
        const written = state.server.nextWrite(state.namespace);
        if ((await count()) <= fallsTo) break;
        await reportDeletions(state);
        await written;
      }
      if (this.isStopped) return;
      await passOn?.();
      await passCountOn(state);
      while (!this.isStopped && (await state.held()).length > 0) await state.server.nextWrite(state.namespace);
      for (const name of typeof deletes === 'function' ? await deletes() : deletes) {
        await state.startDeleting(name);
        if (!holds) await state.finishDeleting(name);
      }
      await then?.();
    })();
  }

  stop() {
    this.isStopped = true;
    this.state.wakeWaiters();
    return this.done;
  }
}

export async function withStandIn(state, behaviour, use) {
  const standIn = new StandIn(state, behaviour);
  try {
    return await use();
  } finally {
    await standIn.stop();
  }
}
