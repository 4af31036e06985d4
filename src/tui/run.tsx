import {render} from 'ink';
import type {Style} from '../output/style.js';
import type {Backend} from './backend.js';
import type {Report} from './carry-out.js';
import {Store} from './store.js';
import {App} from './views/app.js';

const ALTERNATE_SCREEN = {enter: '\u001B[?1049h\u001B[H', leave: '\u001B[?1049l\u001B[?25h'};

export interface Ending {
  /** What is to be said about the writes that were still under way. */
  readonly farewell: readonly string[];
  readonly wasCutShort: boolean;
}

/** Takes over the terminal until the user quits or `stop` aborts. */
export async function runTui(backend: Backend, {colours}: Style, stop: AbortSignal): Promise<Ending> {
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

  // After a hang-up every use of the terminal fails, and the writes under way must still be wound down.
  process.stdin.on('error', () => store.quit());
  process.stdout.write(ALTERNATE_SCREEN.enter);
  // Before the first frame, or keys typed right after it would be echoed.
  process.stdin.setRawMode(true);
  process.prependOnceListener('exit', restore);
  const ink = render(<App store={store} colours={colours} />, {
    exitOnCtrlC: false,
    patchConsole: false,
    maxFps: 60,
  });
  let reports: Report[];
  try {
    await Promise.race([store.finished, ink.waitUntilExit()]);
  } finally {
    const closing = store.close();
    restore();
    reports = await closing;
  }
  return {
    farewell: reports.flatMap((report) => (report.outcome === 'changed' ? [] : [report.summary, ...report.details])),
    wasCutShort: reports.some(({outcome}) => outcome !== 'done'),
  };
}
