import {Flags} from '@oclif/core';
import {
  allowFlag,
  commonFlags,
  drainCheckFlag,
  durationFlag,
  machineArgs,
  reasonFlag,
  replicasFlag,
  workloadFlags,
  writingFlags,
} from '../cli/flags.js';
import {checkWorkloadFlags} from '../cli/workload-choice.js';
import {WritingCommand} from '../cli/writing-command.js';
import type {RemovalPlan} from '../operations/removal/removal-plan.js';
import {WAITS, type RemovalResult, type Verdict} from '../operations/removal/removal-result.js';
import {writeCount} from '../operations/removal/removal.js';
import {describeWrite} from '../operations/removal/writes.js';
import {toDocument} from '../output/documents.js';
import {paragraphs} from '../output/prose.js';
import {accountOf, plansText, refusalsText, removalPreview, writesText} from '../output/removal-views.js';
import {safe} from '../output/safe-text.js';
import {parseSelection} from '../plan/targets/parse-selection.js';
import {EXIT, UserError, type ExitCode} from '../util/errors.js';

const DEFAULT_TIMEOUT = 30 * 60_000;

const FAILURES: Partial<Record<Verdict, ExitCode>> = {
  failed: EXIT.error,
  refused: EXIT.refused,
  diverged: EXIT.diverged,
  'timed-out': EXIT.timedOut,
  interrupted: EXIT.interrupted,
};

export default class Remove extends WritingCommand {
  static override summary = 'Remove exactly these Machines and shrink their group, or refuse.';

  static override description = `Marks the Machines, checks that the controller would take those and no others, lowers the count where it is owned, and watches them go. If another Machine would go, it refuses; no flag overrides that.

Exit codes: 0 done, 1 error, 2 wrong usage, 3 refused or declined, 4 the outcome differed from the plan, 5 timed out, 130 interrupted.`;

  static override usage = 'remove MACHINE... [flags]';

  static override examples = [
    {description: 'Retire one Node:', command: '<%= config.bin %> remove node/ip-10-0-3-17'},
    {
      description: 'Shrink a control plane from 5 to 3:',
      command: '<%= config.bin %> remove prod-cp-r9fvn prod-cp-b2jlc',
    },
    {description: 'Where Git owns the count:', command: '<%= config.bin %> remove prod-web-7kq4p-pvk3s --no-scale'},
  ];

  static override strict = false;
  static override args = machineArgs;

  static override flags = {
    ...commonFlags,
    ...writingFlags,
    reason: reasonFlag,
    replicas: replicasFlag({summary: 'State the final count. Default: the number of Machines that are left.'}),
    allow: allowFlag,
    'drain-check': drainCheckFlag,
    ...workloadFlags,
    'no-scale': Flags.boolean({summary: 'Only mark and watch. You change the count where it is owned.'}),
    wait: Flags.option({options: WAITS})({summary: 'How far to follow the Machines.', default: 'gone'}),
    timeout: durationFlag('--timeout')({summary: 'Stop waiting after this long; 0 means never. Default: 30m.'}),
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Remove);
    const selection = parseSelection(argv as string[], flags.selector);
    const {replicas, allow = [], reason, wait, timeout = DEFAULT_TIMEOUT, output, yes} = flags;
    const noScale = Boolean(flags['no-scale']);
    const [{removeMachines}, {WaitDisplay}] = await Promise.all([
      import('../actions/index.js'),
      import('../cli/wait-display.js'),
    ]);
    checkWorkloadFlags(flags);
    const session = await this.openSession(flags);
    const check = flags['drain-check'];
    const drain = check === 'off' ? undefined : {check, feed: await this.openDrainFeed(flags)};
    const {console} = this;
    // With -o, stdout is for the result alone.
    const say = (text: string): void => (output ? console.tell(text) : console.print(text));
    const display = new WaitDisplay(output ? process.stderr : process.stdout);

    const review = async (plan: RemovalPlan): Promise<boolean> => {
      const needsAnswer = !yes && plan.groups.some((removal) => writeCount(removal) > 0);
      const isAside = output !== undefined || (needsAnswer && !process.stdout.isTTY);
      const preview = removalPreview(
        plan,
        session.namespace,
        session.reader.client.connection.description,
        isAside ? console.stderr : console.stdout,
      );
      if (isAside) console.tell(`${preview}\n`);
      else console.print(`${preview}\n`);
      if (needsAnswer && !(await this.ask('A deletion cannot be undone. Go ahead?'))) return false;
      await this.beginWriting();
      return true;
    };

    const result = await removeMachines(
      session,
      {selection, replicas, allow, noScale, reason, wait, timeout, drain},
      {
        review,
        onWrite: (write) => say(safe(`Done: ${describeWrite(write)}`)),
        onWritten: (changes) => say(changes.map(safe).join('\n')),
        onSetback: ({message, refusals = []}) => {
          for (const line of refusalsText({refusals}, console.stderr)) console.tell(line);
          console.tell(safe(`${message} Still watching the Machines whose count has fallen.`));
        },
        onProgress: (machines, problem) => display.update(machines, problem),
      },
    );
    console.print(output ? toDocument(result, output) : this.summary(result));
    this.conclude(result);
  }

  private summary(result: RemovalResult): string {
    const {verdict, plans, refusals, writes, namespace, connection, message} = result;
    const {stdout} = this.console;
    if (verdict === 'dry-run')
      return paragraphs(plansText(plans, [], stdout), writesText(writes, namespace, connection), message);
    const isRefusedOutright = verdict === 'refused' && writes.every(({state}) => state === 'not-done');
    if (isRefusedOutright) return `${plansText(plans, refusals, stdout)}\n`;
    return verdict === 'declined' || FAILURES[verdict] ? '' : safe(message);
  }

  private conclude(result: RemovalResult): void {
    const {verdict, message, next} = result;
    if (verdict === 'declined') throw this.declined();
    const exitCode = FAILURES[verdict];
    if (!exitCode) return;
    for (const line of [...refusalsText(result, this.console.stderr), ...accountOf(result)]) this.console.tell(line);
    const lead = {refused: 'Refused. ', diverged: 'The outcome differs from the plan. '}[verdict as string] ?? '';
    throw new UserError(
      lead + message,
      next ? `${verdict === 'diverged' ? 'See where it stands' : 'To continue'}: ${next}` : '',
      exitCode,
    );
  }
}
