import {Args, Flags, type Interfaces} from '@oclif/core';
import parseDuration from 'parse-duration';
import type {FindingCode} from '../model/findings.js';
import {POLICIES, type Policy} from '../model/objects.js';
import {DRY_RUNS} from '../model/suggestions.js';
import {FORMATS} from '../output/explain-view.js';
import {parsePolicy, toCount, toInstant, toRelease} from '../plan/options.js';
import {UsageError} from '../util/errors.js';
import type {ParsedVersion} from '../util/version.js';
import {allowableFor, DRAIN_CHECKS} from '../write/guards.js';

const connection = {helpGroup: 'CONNECTION'} as const;

/** Go's durations, or a bare number of seconds as kubectl allows. */
function toMilliseconds(flag: string, text: string): number {
  const duration = /^(\d+|(\d+(\.\d+)?(ms|s|m|h))+)$/.test(text)
    ? parseDuration(/\d$/.test(text) ? `${text}s` : text)
    : null;
  // Timers overflow past 24 days.
  if (duration !== null) return Math.min(duration, 2 ** 31 - 1);
  throw new UsageError(`${flag} "${text}" is not a duration.`, 'Give one such as 30s, 2m or 1h30m; 0 means no limit.');
}

export function wholeNumberFlag(name: string, least: number): Interfaces.FlagDefinition<number> {
  const convert = (text: string): number => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new UsageError(`${name} "${text}" is not a number of Machines.`, `Give a whole number, ${least} or more.`);
  };
  return Flags.custom<number>({helpValue: 'N', ...parser(convert)});
}

/** oclif wants parsers that return promises. */
function parser<Value>(convert: (text: string) => Value): {parse: (text: string) => Promise<Value>} {
  return {parse: (text) => Promise.resolve(text).then(convert)};
}

export const durationFlag = (name: string): Interfaces.FlagDefinition<number> =>
  Flags.custom<number>({helpValue: 'DURATION', ...parser((text) => toMilliseconds(name, text))});
export const replicasFlag = Flags.custom<number>({helpValue: 'N', ...parser(toCount)});

/** These concern kubectl's own cache, version, profiler and log. They are accepted so that aliases and wrappers work. */
const kubectlOnlyFlags = {
  'cache-dir': Flags.string(),
  'match-server-version': Flags.boolean(),
  profile: Flags.string(),
  'profile-output': Flags.string(),
  'log-flush-frequency': Flags.string(),
  vmodule: Flags.string(),
};

export const commonFlags = {
  'capi-version': Flags.custom<ParsedVersion>(parser(toRelease))({
    summary: "Use this Cluster API release's rules.",
    helpValue: 'VERSION',
  }),
  'capi-cluster': Flags.string({summary: 'Look only at this Cluster API Cluster.', helpValue: 'NAME'}),
  namespace: Flags.string({char: 'n', summary: 'Namespace to use.', helpValue: 'NAME'}),
  kubeconfig: Flags.string({...connection, summary: 'The kubeconfig file to use.', helpValue: 'FILE'}),
  context: Flags.string({...connection, summary: 'The kubeconfig context to use.', helpValue: 'NAME'}),
  cluster: Flags.string({...connection, summary: 'The kubeconfig cluster to use.', helpValue: 'NAME'}),
  user: Flags.string({...connection, summary: 'The kubeconfig user to use.', helpValue: 'NAME'}),
  server: Flags.string({...connection, char: 's', summary: 'Address of the API server.', helpValue: 'URL'}),
  token: Flags.string({...connection, summary: 'Bearer token for the API server.', helpValue: 'TOKEN'}),
  as: Flags.string({...connection, summary: 'User to impersonate.', helpValue: 'USER'}),
  'as-group': Flags.string({
    ...connection,
    multiple: true,
    multipleNonGreedy: true,
    summary: 'Group to impersonate.',
    helpValue: 'GROUP',
  }),
  'as-uid': Flags.string({...connection, summary: 'UID to impersonate.', helpValue: 'UID'}),
  'as-user-extra': Flags.string({
    ...connection,
    multiple: true,
    multipleNonGreedy: true,
    summary: 'Extra attribute to impersonate.',
    helpValue: 'KEY=VALUE',
  }),
  username: Flags.string({...connection, summary: 'User name for basic authentication.', helpValue: 'NAME'}),
  password: Flags.string({...connection, summary: 'Password for basic authentication.', helpValue: 'TEXT'}),
  kuberc: Flags.string({
    ...connection,
    summary: 'The kuberc file that says which credential plugins may run.',
    helpValue: 'FILE',
  }),
  'disable-compression': Flags.boolean({...connection, summary: 'Ask for uncompressed answers.'}),
  'warnings-as-errors': Flags.boolean({...connection, summary: 'Exit 1 if the server sent a warning.'}),
  'certificate-authority': Flags.string({...connection, summary: 'Certificate authority to trust.', helpValue: 'FILE'}),
  'client-certificate': Flags.string({...connection, summary: 'Client certificate for TLS.', helpValue: 'FILE'}),
  'client-key': Flags.string({...connection, summary: 'Client key for TLS.', helpValue: 'FILE'}),
  'tls-server-name': Flags.string({
    ...connection,
    summary: "Name to expect in the server's certificate.",
    helpValue: 'NAME',
  }),
  'insecure-skip-tls-verify': Flags.boolean({...connection, summary: "Do not check the server's certificate."}),
  'request-timeout': durationFlag('--request-timeout')({
    ...connection,
    summary: 'Give up on a request after this long.',
  }),
  v: Flags.integer({
    ...connection,
    char: 'v',
    min: 0,
    summary: 'Log level; 6 or more lists every request.',
    helpValue: 'LEVEL',
  }),
  ...hidden(kubectlOnlyFlags),
};

/** For the commands that can look at a whole fleet, or at a dump. */
export const sourceFlags = {
  'all-namespaces': Flags.boolean({char: 'A', summary: 'Look in all namespaces.'}),
  filename: Flags.string({
    char: 'f',
    multiple: true,
    multipleNonGreedy: true,
    summary: 'Read a kubectl dump instead of a cluster.',
    helpValue: 'FILE|DIR|-',
  }),
  recursive: Flags.boolean({char: 'R', summary: 'Read the subfolders of -f too.'}),
  now: Flags.custom<number>(parser(toInstant))({summary: 'Measure ages at this time.', helpValue: 'RFC3339'}),
};

const workload = {helpGroup: 'WORKLOAD'} as const;

/** Where a drain forecast finds the Pods. Without any of these, the Cluster's kubeconfig Secret is used. */
export const workloadFlags = {
  'workload-context': Flags.string({
    ...workload,
    summary: 'The kubeconfig context of the workload cluster.',
    helpValue: 'NAME',
  }),
  'workload-kubeconfig': Flags.string({
    ...workload,
    summary: 'The kubeconfig file of the workload cluster.',
    helpValue: 'FILE',
  }),
  'workload-file': Flags.string({
    ...workload,
    multiple: true,
    multipleNonGreedy: true,
    summary: 'Read a kubectl dump of the workload cluster.',
    helpValue: 'FILE|DIR|-',
  }),
};

export const drainFlag = Flags.boolean({summary: 'Forecast how the Nodes drain. Any --workload flag implies this.'});

export const drainCheckFlag = Flags.option({options: DRAIN_CHECKS})({
  summary: 'Refuse only a sure loss, refuse unless every drain completes, or read no workload.',
  default: 'warn',
});

export const ageFlag = Flags.custom<number>({
  helpValue: 'DURATION',
  ...parser((text) => {
    const duration = /^(0|(\d+(\.\d+)?[smhd])+)$/.test(text) ? parseDuration(text) : null;
    if (duration !== null) return duration;
    throw new UsageError(`--older-than "${text}" is not a duration.`, 'Give one such as 30m, 2h or 7d.');
  }),
});

export const whatIfFlags = {
  replicas: replicasFlag({
    summary:
      'The count to plan for. The default is that of a pending scale-down, or else the next smaller one that takes all recently marked Machines.',
  }),
  policy: Flags.custom<Policy>(parser(parsePolicy))({
    summary: 'Plan as if the workers had this delete policy.',
    helpValue: POLICIES.join('|'),
  }),
};

export const listingFlags = {
  output: Flags.option({options: FORMATS})({char: 'o', summary: 'Output format.', default: 'table'}),
  'no-headers': Flags.boolean({summary: 'Print only the rows of a table.'}),
};

export const dryRunFlag = Flags.option({options: DRY_RUNS})({
  summary: 'Write nothing: only plan (client), or have the server check each write.',
  default: 'none',
});
export const reasonFlag = Flags.string({
  summary: 'Say why, for the mark, the hold and the Event.',
  helpValue: 'TEXT',
});

export function allowFlag(
  ...operations: readonly ('remove' | 'replace')[]
): Interfaces.OptionFlag<FindingCode[] | undefined> {
  return Flags.option({options: allowableFor(...operations), multiple: true})({
    multipleNonGreedy: true,
    delimiter: ',',
    summary: 'Go ahead despite this finding.',
    helpValue: 'CODE',
  });
}

export const writingFlags = {
  'all-namespaces': Flags.boolean({char: 'A', summary: 'Look for the Machines in all namespaces.'}),
  selector: Flags.string({char: 'l', summary: 'Select Machines by label.', helpValue: 'SELECTOR'}),
  'dry-run': dryRunFlag,
  output: Flags.option({options: ['json', 'yaml'] as const})({char: 'o', summary: 'Print the result as data.'}),
  yes: Flags.boolean({char: 'y', summary: 'Do not ask for confirmation. The safety checks still apply.'}),
};

export const targetArgs = {
  target: Args.string({
    ignoreStdin: true,
    description: 'md/NAME, ms/NAME, kcp/NAME, mp/NAME, nodepool/NAME, machine/NAME, node/NAME, or a bare name',
  }),
};

export const machineArgs = {
  machine: Args.string({
    ignoreStdin: true,
    description: "A Machine's name, machine/NAME, node/NAME, its host, its instance ID or an address",
  }),
};

export function hidden<Input extends Interfaces.FlagInput>(flags: Input): Input {
  return Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, {...flag, hidden: true}])) as Input;
}

export type CommonFlags = Omit<Interfaces.InferredFlags<typeof commonFlags>, 'json'>;
export type SourceFlags = Omit<Interfaces.InferredFlags<typeof sourceFlags>, 'json'>;
export type WritingFlags = Omit<Interfaces.InferredFlags<typeof writingFlags>, 'json'>;
export type WorkloadFlags = Omit<Interfaces.InferredFlags<typeof workloadFlags>, 'json'>;
