import {setTimeout as sleep} from 'node:timers/promises';

/**
 * Plays the controller: once a count has fallen, it deletes the Machines that the test names.
 * It knows none of the product's rules, or the tests would only agree with themselves.
 */
export class StandIn {
  isStopped = false;
  done;

  constructor(state, {count = () => state.replicas(), fallsTo, deletes, holds = false, passOn, then}) {
    this.done = (async () => {
      while (!this.isStopped && (await count()) > fallsTo) await sleep(25);
      if (this.isStopped) return;
      await passOn?.();
      for (const name of typeof deletes === 'function' ? await deletes() : deletes) {
        await state.startDeleting(name);
        if (!holds) await state.finishDeleting(name);
      }
      await then?.();
    })();
  }

  stop() {
    this.isStopped = true;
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
