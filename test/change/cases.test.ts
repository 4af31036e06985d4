/** Small changes that invite a wrong all-clear. Each has its files, its command, and what must hold. */

import {expect, test} from '@jest/globals';
import {recordings} from '../support/data.js';
import {Sandbox} from '../support/sandbox.js';

function check(expected, result) {
  const text = result.stdout + result.stderr;
  const list = result.stdout.startsWith('{') ? JSON.parse(result.stdout) : {items: [], findings: []};
  const findings = [list, ...list.items].flatMap((part) => part.findings);
  const fateOf = (name) =>
    list.items.flatMap(({machines}) => machines).find((one) => one.name === name)?.fate ?? 'keep';
  const replacedIn = (name) => list.items.find(({target}) => target.name === name)?.change.replaces ?? 0;
  const pattern = (source) => new RegExp(source.replace(/^\(\?\w+\)/, ''), /^\(\?(\w+)\)/.exec(source)?.[1]);
  const tests = {
    exit: (allowed) => allowed.includes(result.code),
    fates: (wanted) => Object.entries(wanted).every(([name, allowed]) => allowed.includes(fateOf(name))),
    replaces: (wanted) =>
      result.stdout !== '' && Object.entries(wanted).every(([name, count]) => replacedIn(name) === count),
    no_codes: (unwanted) => !findings.some(({code}) => unwanted.includes(code)),
    finding: ({regex, severity}) =>
      findings.some((one) => pattern(regex).test(one.message) && (severity?.includes(one.severity) ?? true)),
    regex: (source) => pattern(source).test(text),
    not_regex: (source) => !pattern(source).test(text),
    any_of: (choices) => choices.some((choice) => check(choice, result).length === 0),
  };
  return Object.keys(expected)
    .filter((key) => !tests[key](expected[key]))
    .map((key) => `${key} does not hold in: ${text}`);
}

test.each(recordings('cases.jsonl.gz', 'changes'))('$id', async ({args, files, expect: expected}) => {
  const sandbox = new Sandbox();
  for (const [name, content] of Object.entries(files)) sandbox.write(name, content);
  expect(check(expected, await sandbox.run(args))).toEqual([]);
});
