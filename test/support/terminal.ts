import {execFileSync} from 'node:child_process';
import {join} from 'node:path';
import {join as shellJoin} from 'shlex';
import {eventually, PLUGIN, toWords} from './sandbox.js';

/** A real terminal: a tmux server of its own that runs one command, then reports how it ended. */
export class Terminal {
  tmuxPath;
  sandbox;

  constructor(tmuxPath, sandbox, words, {columns = 120, rows = 40, env = {}, program = PLUGIN} = {}) {
    [this.tmuxPath, this.sandbox] = [tmuxPath, sandbox];
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const command = shellJoin([
      'sh',
      '-c',
      'echo $$ > pid; exec "$@"',
      'sh',
      'env',
      ...variables,
      program,
      ...toWords(words),
    ]);
    const script = `trap : INT; before=$(stty -g); ${command}; code=$?; [ "$before" = "$(stty -g)" ] && tty=restored; echo "[exit $code, tty $tty]"; read line`;
    this.tmux(
      '-f',
      '/dev/null',
      'new-session',
      '-d',
      '-x',
      columns,
      '-y',
      rows,
      '-c',
      sandbox.home,
      'sh',
      '-c',
      script,
      ';',
      'set',
      '-g',
      'status',
      'off',
    );
    this.resize(columns, rows);
  }

  tmux(...args) {
    const {home, env} = this.sandbox;
    return execFileSync(this.tmuxPath, ['-u', '-S', join(home, 'tmux.sock'), ...args.map(String)], {
      env,
      encoding: 'utf8',
    });
  }

  screen({withColour = false} = {}) {
    return this.tmux('capture-pane', '-p', ...(withColour ? ['-e'] : []));
  }

  /** Returns the screen once it shows this. */
  waitFor(expected) {
    return eventually(() => {
      const screen = this.screen();
      if (typeof expected === 'string' ? screen.includes(expected) : expected.test(screen)) return screen;
      throw new Error(`The terminal does not show ${expected}:\n${screen}`);
    }, 30_000);
  }

  /** Keys by tmux's names, such as Enter or C-c. */
  press(...keys) {
    this.tmux('send-keys', '--', ...keys);
  }

  resize(columns, rows) {
    this.tmux('resize-window', '-x', columns, '-y', rows);
  }

  close() {
    this.tmux('kill-server');
  }
}

export async function inTerminal(tmuxPath, sandbox, words, options, use) {
  const terminal = new Terminal(tmuxPath, sandbox, words, options);
  try {
    return await use(terminal);
  } finally {
    terminal.close();
  }
}
