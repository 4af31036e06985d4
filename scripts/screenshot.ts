/** Draws docs/tui.svg from what the real TUI puts on a real terminal. */
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {findOrInstall} from '../test/support/find-programs.js';
import {removeScratchFolders, ROOT, Sandbox} from '../test/support/sandbox.js';
import {inTerminal} from '../test/support/terminal.js';

const [COLUMNS, ROWS] = [100, 22];
const [CELL_WIDTH, LINE_HEIGHT, MARGIN] = [8.4, 18, 12];
const [INK, PAPER] = ['#d7dae0', '#1b1e24'];
const COLOURS: Record<number, string> = {31: '#ef6b73', 32: '#8fc974', 33: '#e5c07b', 35: '#c678dd', 36: '#56b6c2'};

const escaped = (text: string): string => text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);

function toSvg(screen: string): string {
  const plain = {colour: INK, isBold: false, isDim: false, isInverse: false};
  let style = plain;
  const shapes = screen.split('\n').flatMap((line, row) => {
    let column = 0;
    return line.split('\u001B').flatMap((piece, index) => {
      const [, codes = '', text = piece] = (index > 0 && /^\[([\d;]*)m(.*)$/.exec(piece)) || [];
      for (const code of index > 0 ? codes.split(';').map(Number) : []) {
        const change = {0: plain, 1: {isBold: true}, 2: {isDim: true}, 7: {isInverse: true}, 39: {colour: INK}}[code];
        style = {...style, ...(COLOURS[code] ? {colour: COLOURS[code]} : change)};
      }
      const [x, y, width] = [
        (MARGIN + column * CELL_WIDTH).toFixed(1),
        MARGIN + row * LINE_HEIGHT,
        (text.length * CELL_WIDTH).toFixed(1),
      ];
      column += text.length;
      const look = `fill="${style.isInverse ? PAPER : style.colour}"${style.isBold ? ' font-weight="bold"' : ''}${style.isDim ? ' opacity="0.6"' : ''}`;
      return [
        ...(style.isInverse && text
          ? [`<rect x="${x}" y="${y}" width="${width}" height="${LINE_HEIGHT}" fill="${style.colour}"/>`]
          : []),
        ...(text.trim()
          ? [`<text x="${x}" y="${y + 13}" textLength="${width}" xml:space="preserve" ${look}>${escaped(text)}</text>`]
          : []),
      ];
    });
  });
  const size = `width="${COLUMNS * CELL_WIDTH + 2 * MARGIN}" height="${(ROWS - 1) * LINE_HEIGHT + 2 * MARGIN}"`;
  const font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14"';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}>`,
    `<rect ${size} rx="6" fill="${PAPER}"/>`,
    ...shapes,
    '</svg>',
    '',
  ].join('\n');
}

const sandbox = new Sandbox();
await sandbox.exec('ln', ['-s', join(ROOT, 'examples'), 'examples']);
const words =
  'tui md/prod-web -f examples/fleet.yaml --workload-file examples/workload.yaml --now 2026-06-01T12:00:00Z';
await inTerminal(findOrInstall('terminal').tmux, sandbox, words, {columns: COLUMNS, rows: ROWS}, async (terminal) => {
  await terminal.waitFor('q quit');
  terminal.press('-');
  await terminal.waitFor(/cut at 3[^]*Drain: blocked/);
  writeFileSync(join(ROOT, 'docs/tui.svg'), toSvg(terminal.screen({withColour: true})));
});
removeScratchFolders();
