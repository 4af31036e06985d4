export type Command =
  | 'up'
  | 'down'
  | 'page-up'
  | 'page-down'
  | 'top'
  | 'bottom'
  | 'open'
  | 'back'
  | 'filter'
  | 'more'
  | 'fewer'
  | 'policy'
  | 'sort'
  | 'namespace'
  | 'balance'
  | 'select'
  | 'describe'
  | 'mark'
  | 'unmark'
  | 'remove'
  | 'replace'
  | 'replace-in-turn'
  | 'help'
  | 'quit';

export interface Binding {
  readonly keys: Readonly<Record<string, Command>>;
  readonly label: string;
  readonly help: string;
  /** For the bottom line, on the screens where the key applies. */
  readonly hint?: {readonly text: string; readonly screens: readonly ('groups' | 'ranking')[]};
  readonly writes?: boolean;
}

const everywhere = (text: string): Binding['hint'] => ({text, screens: ['groups', 'ranking']});
const inRanking = (text: string): Binding['hint'] => ({text, screens: ['ranking']});

/** Feeds the handlers, the hints and the help. Keys without a character go by name, in angle brackets. */
export const BINDINGS: readonly Binding[] = [
  {keys: {'<up>': 'up', k: 'up', '<down>': 'down', j: 'down'}, label: 'arrows j k', help: 'Move'},
  {keys: {'<page-up>': 'page-up', '<page-down>': 'page-down'}, label: 'PgUp PgDn', help: 'Move by a page'},
  {
    keys: {g: 'top', '<home>': 'top', G: 'bottom', '<end>': 'bottom'},
    label: 'g G',
    help: 'Go to the top or the bottom',
  },
  {keys: {'<enter>': 'open'}, label: 'Enter', help: 'Open the group', hint: {text: 'open', screens: ['groups']}},
  {keys: {'<escape>': 'back'}, label: 'Esc', help: 'Clear the filter, then the selection, then go back'},
  {
    keys: {'/': 'filter'},
    label: '/',
    help: 'Find a group, a Machine or a Node, or filter by zone, fate or label=value',
    hint: {text: 'find', screens: ['groups']},
  },
  {keys: {s: 'sort'}, label: 's', help: 'Sort the rows in another way', hint: {text: 'sort', screens: ['groups']}},
  {
    keys: {n: 'namespace'},
    label: 'n',
    help: 'Switch to another namespace',
    hint: {text: 'namespace', screens: ['groups']},
  },
  {
    keys: {'+': 'more', '=': 'more', '-': 'fewer'},
    label: '+ -',
    help: 'Try another replica count',
    hint: inRanking('count'),
  },
  {
    keys: {p: 'policy'},
    label: 'p',
    help: 'Try another delete policy; never used for a write',
  },
  {
    keys: {' ': 'select'},
    label: 'Space',
    help: 'Select a Machine, and rank it as if it were marked',
    hint: inRanking('select'),
  },
  {
    keys: {b: 'balance'},
    label: 'b',
    help: 'Select as many as would go, so that a label stays evenly spread',
    hint: inRanking('balance'),
  },
  {
    keys: {d: 'describe'},
    label: 'd',
    help: 'Show the findings and the Machine in full',
    hint: {text: 'findings', screens: ['groups']},
  },
  {
    keys: {m: 'mark'},
    label: 'm',
    help: 'Mark the selected Machines, or else the highlighted one',
    hint: inRanking('mark'),
    writes: true,
  },
  {keys: {u: 'unmark'}, label: 'u', help: 'Unmark them', writes: true},
  {
    keys: {x: 'remove'},
    label: 'x',
    help: 'Remove exactly them, and shrink the group',
    hint: inRanking('remove'),
    writes: true,
  },
  {
    keys: {r: 'replace'},
    label: 'r',
    help: 'Replace them, with the successors first',
    hint: inRanking('replace'),
    writes: true,
  },
  {keys: {R: 'replace-in-turn'}, label: 'R', help: 'Replace them without a surge: each is deleted first', writes: true},
  {keys: {}, label: 'e', help: 'Give a reason, while you are asked to confirm a write'},
  {keys: {'?': 'help'}, label: '?', help: 'This help', hint: everywhere('help')},
  {keys: {q: 'quit', '<ctrl-c>': 'quit'}, label: 'q', help: 'Quit, as does Ctrl-C', hint: everywhere('quit')},
];

const COMMANDS = new Map(BINDINGS.flatMap(({keys}) => Object.entries(keys)));

export function commandOf(key: string): Command | undefined {
  return COMMANDS.get(key);
}
