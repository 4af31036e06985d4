import {Flags} from '@oclif/core';
import {runForecasts} from '../../read/forecasts.js';
import {BaseCommand} from '../base-command.js';
import {choiceFlags, preferencesIn} from '../plan-flags.js';
import {commonFlags, drainFlag, listingFlags, sourceFlags, targetArgs, whatIfFlags, workloadFlags} from '../flags.js';
import {gateFlags, gatesIn} from '../plan-flags.js';
import {checkWorkloadFlags, namesWorkload} from '../plan-flags.js';
import {Forecaster} from '../../drain/forecaster.js';
import {isMachineTarget} from '../../model/targets.js';
import {chooseMachines, hasPreferences} from '../../write/choose/choose.js';
import {explainView} from '../../output/explain-view.js';
import {safe} from '../../output/safe-text.js';
import {planGroups} from '../../plan/explain.js';
import {forecasted} from '../../plan/forecast.js';
import {checkGates} from '../../plan/gates.js';
import {parseTarget} from '../../plan/targets/parse.js';
import {whereRead} from '../../plan/targets/resolve.js';
import {UsageError} from '../../util/errors.js';

export default class Explain extends BaseCommand {
  static override summary = 'Show which Machines a scale-down would delete, and why.';

  static override description = `Ranks a group's Machines as its controller would. Without a target, shows one row for each group. Nothing is written.

Each Machine gets a fate. "delete" means that it is sure to go, and "maybe" that it might. "later" means that a rollout will replace it, "deleting" that it is already going, and "keep" that it stays.

Exit codes: 0 done, 1 error, 2 wrong usage, 3 a check such as --fail-on failed.`;

  static override usage = 'explain [TARGET] [flags]';

  static override examples = [
    {description: 'Who goes if prod-web shrinks to 4?', command: '<%= config.bin %> explain md/prod-web --replicas 4'},
    {description: 'Where does this Node stand in its group?', command: '<%= config.bin %> explain node/ip-10-0-3-17'},
    {description: 'Will their Nodes drain?', command: '<%= config.bin %> explain md/prod-web --replicas 4 --drain'},
    {description: 'Every group of the fleet:', command: '<%= config.bin %> explain -A'},
    {
      description: 'From a dump, under the rules of another release:',
      command: '<%= config.bin %> explain kcp/prod-cp -f dump.yaml --capi-version v1.8.4',
    },
    {
      description: 'Stop a pipeline unless exactly the marked Machines would go:',
      command: '<%= config.bin %> explain md/prod-web --replicas 4 --expect marked',
    },
  ];

  static override strict = false;

  static override args = targetArgs;

  static override flags = {
    ...commonFlags,
    ...sourceFlags,
    ...whatIfFlags,
    ...listingFlags,
    ...workloadFlags,
    drain: drainFlag,
    ...choiceFlags,
    ...gateFlags,
    'fail-on': Flags.option({options: ['warning', 'error'] as const})({
      summary: 'Exit 3 if there is a finding this severe.',
    }),
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Explain);
    const target = parseTarget(argv as string[]);
    const needsTarget = (['replicas', 'expect'] as const).find((name) => flags[name] !== undefined);
    if (needsTarget && !target)
      throw new UsageError(`--${needsTarget} applies to one group.`, 'Name it, as in: explain md/NAME');
    const gates = gatesIn(flags);

    const preferences = preferencesIn(flags);
    if (hasPreferences(preferences) && (!target || isMachineTarget(target) || flags.policy))
      throw new UsageError(
        '--balance-by and --keep apply to one group, under its real policy.',
        'Name it, as in: explain md/NAME --replicas 6 --balance-by zone',
      );
    const withDrain = flags.drain || namesWorkload(flags);
    if (withDrain) checkWorkloadFlags(flags);

    const snapshot = await this.readSnapshot(flags, target, withDrain);
    const {replicas, policy, 'label-columns': labels} = flags;
    let list = planGroups(snapshot, {target, replicas, policy, labels});
    const feed = withDrain ? await this.openDrainFeed(flags) : undefined;
    const [plan] = list.plans;
    if (plan && hasPreferences(preferences)) {
      const forecaster = feed && new Forecaster(await feed(snapshot, plan.group), plan.group);
      const choice = chooseMachines(
        snapshot,
        plan.group,
        {...preferences, replicas: plan.replicas.desired, labels},
        forecaster,
      );
      list = {...list, plans: [forecaster ? forecasted(choice.plan, forecaster) : choice.plan]};
    } else {
      list = await runForecasts(feed, list);
    }

    this.console.show(explainView(list, !target, this.viewOptions(snapshot, flags)));
    if (!plan) this.console.tell(safe(`No groups found ${whereRead(snapshot)}.`));
    checkGates(list, gates);
  }
}
