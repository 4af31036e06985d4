import {expect, test} from '@jest/globals';
import fc from 'fast-check';
import {inputsOf} from '../../src/go-template/inputs.js';
import {parseTemplate} from '../../src/go-template/parse.js';
import {recordings} from '../support/data.js';
import {outcomeOf, textOfTemplate} from '../support/templates.js';

const SEED = {seed: 21, numRuns: 300};
const printable = fc.string({unit: fc.constantFrom(...'ab "\\\n\t<é☃:#{}-\'')});
const [{variables}, ...cases] = recordings('rendered-1.13.jsonl.gz', 'templates');

test('a text without actions is its own result', () => {
  fc.assert(
    fc.property(
      printable.filter((text) => !text.includes('{{')),
      (text) => textOfTemplate(text) === text,
    ),
    SEED,
  );
});

test.each(['quote', 'toJson', 'b64enc | b64dec | quote', 'splitList "a" | join "a" | quote', 'printf "%q"'])(
  'a text survives %s and the YAML step',
  (pipeline) => {
    fc.assert(
      fc.property(printable, (text) => void expect(outcomeOf(`{{ .text | ${pipeline} }}`, {text}).value).toBe(text)),
      SEED,
    );
  },
);

test('a float prints as a number that reads back the same', () => {
  const number = fc.double({noNaN: true, min: -1e15, max: 1e15});
  fc.assert(
    fc.property(number, (n) => void expect(outcomeOf('{{ .n }}', {n}).value + 0).toBe(n + 0)),
    SEED,
  );
});

test('a map is ranged over in the order of its keys, however it was written', () => {
  const property = fc.property(fc.uniqueArray(fc.stringMatching(/^[a-zA-Z\d_]{1,4}$/)), (keys) => {
    const map = Object.fromEntries(keys.map((key) => [key, 1]));
    const inBytes = keys.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    expect(textOfTemplate('{{ range $k, $v := .map }}{{ $k }} {{ end }}', {map})).toBe(
      inBytes.map((key) => `${key} `).join(''),
    );
  });
  fc.assert(property, SEED);
});

test('a variable that a template is not said to read has no say in its result', () => {
  const property = fc.property(fc.constantFrom(...cases), fc.jsonValue({maxDepth: 1}), ({template, outcome}, other) => {
    fc.pre(outcome !== 'refused' && outcomeOf(template, variables).outcome !== 'unknown');
    const inputs = inputsOf(parseTemplate(template));
    const isRead = (name) => inputs.some((path) => path.length === 0 || path[0] === name);
    const changed = Object.fromEntries(
      Object.entries(variables).map(([name, value]) => [name, isRead(name) ? value : other]),
    );
    expect(outcomeOf(template, changed)).toEqual(outcomeOf(template, variables));
  });
  fc.assert(property, {...SEED, numRuns: 1500});
});

test('a damaged template gives a value or one of the known errors, which never quotes it, and leaves its data alone', () => {
  const scraps = [
    '{{',
    '}}',
    '(',
    ')',
    '|',
    '"',
    '`',
    '$',
    '.',
    ' ',
    '-',
    ':=',
    '\\',
    'end',
    'range .l',
    'opensesame',
    '"opensesame"',
    '.opensesame',
    '\0',
    '\ud800',
    '/*',
  ];
  const damage = fc.record({at: fc.nat(), cut: fc.nat(3), scrap: fc.constantFrom(...scraps)});
  const data = JSON.stringify(variables);
  const property = fc.property(
    fc.constantFrom(...cases),
    fc.array(damage, {minLength: 1, maxLength: 3}),
    ({template}, damages) => {
      const damaged = damages.reduce(
        (text, {at, cut, scrap}) =>
          text.slice(0, at % (text.length + 1)) + scrap + text.slice((at % (text.length + 1)) + cut),
        template,
      );
      return !outcomeOf(damaged, variables).cause?.includes('opensesame');
    },
  );
  fc.assert(property, {...SEED, numRuns: 10_000});
  expect(JSON.stringify(variables)).toBe(data);
});

const TEN = '{{ $l := list 0 1 2 3 4 5 6 7 8 9 }}';
const times = (power, body) => TEN + '{{ range $l }}'.repeat(power) + body + '{{ end }}'.repeat(power);

test.each([
  ['empty loops', times(12, ''), 'steps'],
  ['a text that doubles', `{{ $s := "a" }}${times(2, '{{ $s = print $s $s }}')}`, 'steps'],
  ['a list that doubles', `{{ $x := 1 }}${times(1, '{{ $x = list $x $x $x $x $x $x }}')}{{ $x }}`, 'steps'],
  ['a list that nests', `{{ $x := 1 }}${times(3, '{{ $x = list $x }}')}{{ toJson $x }}`, 'levels'],
  ['a replacement that squares', '{{ $s := indent 90000 "" }}{{ replace " " $s $s }}', '1 MiB'],
  ['a format that repeats', `{{ $s := indent 900000 "" }}{{ printf "%s%s" $s $s }}`, '1 MiB'],
  ['a long search', '{{ regexMatch "( *){100}x" (indent 500000 "") }}', 'steps'],
  ['a search that starts anew for each match', '{{ regexReplaceAll " *x| " (indent 100000 "") "" }}', 'steps'],
  ['a long pattern', `{{ regexMatch "${'a?'.repeat(600)}" "" }}`, 'pattern'],
  ['parentheses', `{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`, 'levels'],
  ['blocks', '{{ if 1 }}'.repeat(5000), 'levels'],
  ['a long template', ' '.repeat(100_001), 'characters'],
  ['nested YAML', '['.repeat(60) + ']'.repeat(60), 'levels'],
])('the limits stop %s', (_, template, limit) => {
  expect(outcomeOf(template)).toEqual({
    outcome: 'unknown',
    cause: expect.stringMatching(new RegExp(`${limit}.*which is the limit`)),
  });
});

test('a pattern that would backtrack for ever in JavaScript is answered', () => {
  expect(outcomeOf(`{{ regexMatch "^(a+)+$" "${'a'.repeat(200)}b" }}`).value).toBe(false);
});

test('an alias in YAML is not followed', () => {
  expect(outcomeOf('a: &a [1]\nb: [*a, *a]').outcome).toBe('unknown');
});
