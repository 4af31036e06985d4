import {render} from 'ink';
import type {Style} from '../output/style.js';
import type {Backend} from './backend.js';
import {Store} from './store.js';
import {App} from './views/app.js';

const ALTERNATE_SCREEN = {enter: '\u001B[?1049h\u001B[H', leave: '\u001B[?1049l\u001B[?25h'};

/** Takes over the terminal until the user quits or `stop` aborts. Returns what is to be said about writes that were cut short. */
export async function runTui(backend: Backend, {colours}: Style, stop: AbortSignal): Promise<string[]> {
  const store = new Store(backend);
  stop.addEventListener('abort', () => store.quit());
  let isTakenOver = true;
  const restore = (): void => {
    if (!isTakenOver) return;
    isTakenOver = false;
    ink.unmount();
    process.stdin.setRawMode(false);
    process.stdout.write(ALTERNATE_SCREEN.leave);
  };

  process.stdout.write(ALTERNATE_SCREEN.enter);
  // Before the first frame, or keys typed right after it would be echoed.
  process.stdin.setRawMode(true);
  process.prependOnceListener('exit', restore);
  const ink = render(<App store={store} colours={colours} />, {
    exitOnCtrlC: false,
    patchConsole: false,
    maxFps: 60,
  });
  try {
    await Promise.race([store.finished, ink.waitUntilExit()]);
  } finally {
    restore();
  }
  const reports = await store.close();
  return reports.flatMap((report) => (report.outcome === 'changed' ? [] : [report.summary, ...report.details]));
}
