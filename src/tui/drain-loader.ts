import {clusterKeyOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import type {Group} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Backend} from './backend.js';

/** Reading every Pod of a cluster is not cheap, so a workload is kept for a while. */
export const FRESH_FOR = {browsing: 120_000, confirming: 15_000};

/** Reads the workload of the open group's Cluster in the background. */
export class DrainLoader {
  private latest:
    | {readonly clusterKey: string; readonly askedAt: number; isLoading: boolean; forecaster: Forecaster | undefined}
    | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly onLoaded: () => void,
    private readonly onBug: (error: unknown) => void,
  ) {}

  /** Undefined until the first answer for this group's Cluster. */
  forecasterOf(group: Group): Forecaster | undefined {
    return this.latest?.clusterKey === clusterKeyOf(group) ? this.latest.forecaster : undefined;
  }

  want(snapshot: Snapshot, group: Group, freshFor: number): void {
    const {drainFeed} = this.backend;
    const clusterKey = clusterKeyOf(group);
    const known = this.latest?.clusterKey === clusterKey ? this.latest : undefined;
    const isFresh = known && (known.isLoading || !snapshot.origin.isLive || Date.now() - known.askedAt < freshFor);
    if (!drainFeed || isFresh) return;
    const asked = {clusterKey, askedAt: Date.now(), isLoading: true, forecaster: known?.forecaster};
    this.latest = asked;
    drainFeed(snapshot, group)
      .then((world) => {
        [asked.forecaster, asked.isLoading] = [new Forecaster(world, group), false];
        if (this.latest === asked) this.onLoaded();
      })
      .catch(this.onBug);
  }
}
