import {Flags} from '@oclif/core';
import {runForecasts} from '../actions/forecast.js';
import {BaseCommand} from '../cli/base-command.js';
import {choiceFlags, preferencesIn} from '../cli/choice-flags.js';
import {
  commonFlags,
  drainFlag,
  listingFlags,
  sourceFlags,
  targetArgs,
  whatIfFlags,
  workloadFlags,
} from '../cli/flags.js';
import {gateFlags, parseExpectation} from '../cli/gate-flags.js';
import {checkWorkloadFlags, namesWorkload} from '../cli/workload-choice.js';
import {Forecaster} from '../drain/forecaster.js';
import {isMachineTarget} from '../model/target.js';
import {chooseMachines, hasPreferences, withChoice} from '../operations/choice/choose.js';
import {explainView} from '../output/explain-view.js';
import {safe} from '../output/safe-text.js';
import {explain} from '../plan/explain.js';
import {whatIfJobs} from '../plan/forecast-jobs.js';
import {departsFrom, exceedsLimit, failsOn} from '../plan/gates.js';
import {parseTarget} from '../plan/targets/parse.js';
import {resolveTarget, whereRead} from '../plan/targets/resolve.js';
import {withForecast} from '../plan/with-forecast.js';
import {withLabels} from '../plan/with-labels.js';
import {EXIT, UsageError, UserError} from '../util/errors.js';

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
    const expected = flags.expect === undefined ? undefined : parseExpectation(flags.expect);

    const preferences = preferencesIn(flags);
    if (hasPreferences(preferences) && (!target || isMachineTarget(target) || flags.policy))
      throw new UsageError(
        '--balance-by and --keep apply to one group, under its real policy.',
        'Name it, as in: explain md/NAME --replicas 6 --balance-by zone',
      );
    const withDrain = flags.drain || namesWorkload(flags);
    if (withDrain) checkWorkloadFlags(flags);

    const snapshot = await this.readSnapshot(flags, target, withDrain);
    const {replicas, policy,  } = flags;
    const plain = explain(snapshot, {target, replicas, policy});
    const feed = withDrain ? await this.openDrainFeed(flags) : undefined;
    const [first] = plain.items;
    let plans = plain.items;
    if (target && first && hasPreferences(preferences)) {
      const {group} = resolveTarget(snapshot, target);
      const forecaster = feed && new Forecaster(await feed(snapshot, group), group);
      const choice = chooseMachines(
        snapshot,
        group,
        {...preferences, replicas: first.replicas.desired},
        forecaster,
      );
      plans = [
        withChoice(forecaster ? withForecast(choice.plan, snapshot, forecaster) : choice.plan, snapshot, choice),
      ];
    } else if (feed) {
      plans = await runForecasts(feed, snapshot, plans, whatIfJobs);
    }
    const list = {...plain, items: plans.map((one) => withLabels(one, snapshot, flags['label-columns'] ?? []))};
    this.console.show(explainView(list, !target, this.viewOptions(snapshot, flags)));

    const [plan] = list.items;
    if (!plan) this.console.tell(safe(`No groups found ${whereRead(snapshot)}.`));
    const surprise = plan && expected && departsFrom(plan, expected);
    if (surprise)
      throw new UserError(
        `--expect is not met: ${surprise}.`,
        'Change the marks or the count before scaling.',
        EXIT.refused,
      );
    const limit = flags['max-deletions'];
    const excess = limit === undefined ? undefined : exceedsLimit(list, limit);
    if (excess)
      throw new UserError(
        `--max-deletions ${excess}.`,
        plan ? 'Plan for a higher count, or raise the limit.' : 'Check the namespace (-n), the context and any file.',
        EXIT.refused,
      );
    const alarm = flags['fail-on'] && failsOn(list, flags['fail-on']);
    if (alarm)
      throw new UserError(
        `--fail-on ${alarm}.`,
        plan ? "Each group's findings say what to do." : 'Check the namespace (-n), the context and any file.',
        EXIT.refused,
      );
  }
}
