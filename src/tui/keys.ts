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
  | 'select'
  | 'describe'
  | 'mark'
  | 'unmark'
  | 'remove'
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
  {keys: {g: 'top', '<home>': 'top', G: 'bottom', '<end>': 'bottom'}, label: 'g G', help: 'Go to the top, the bottom'},
  {keys: {'<enter>': 'open'}, label: 'Enter', help: 'Open the group', hint: {text: 'open', screens: ['groups']}},
  {keys: {'<escape>': 'back'}, label: 'Esc', help: 'Clear the filter, then the selection, then go back'},
  {
    keys: {'/': 'filter'},
    label: '/',
    help: 'Filter by name, Node, zone, fate or finding',
    hint: {text: 'filter', screens: ['groups']},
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
    hint: inRanking('policy'),
  },
  {keys: {' ': 'select'}, label: 'Space', help: 'Select, and preview as marked', hint: inRanking('select')},
  {
    keys: {d: 'describe'},
    label: 'd',
    help: 'Show the findings and the Machine in full',
    hint: {text: 'findings', screens: ['groups']},
  },
  {
    keys: {m: 'mark'},
    label: 'm',
    help: 'Mark the selected, or else the highlighted',
    hint: inRanking('mark'),
    writes: true,
  },
  {keys: {u: 'unmark'}, label: 'u', help: 'Unmark them', hint: inRanking('unmark'), writes: true},
  {
    keys: {x: 'remove'},
    label: 'x',
    help: 'Remove exactly them, and shrink the group',
    hint: inRanking('remove'),
    writes: true,
  },
  {keys: {'?': 'help'}, label: '?', help: 'This help', hint: everywhere('help')},
  {keys: {q: 'quit', '<ctrl-c>': 'quit'}, label: 'q', help: 'Quit, as does Ctrl-C', hint: everywhere('quit')},
];

const COMMANDS = new Map(BINDINGS.flatMap(({keys}) => Object.entries(keys)));

export function commandOf(key: string): Command | undefined {
  return COMMANDS.get(key);
}
