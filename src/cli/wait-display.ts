import {createLogUpdate} from 'log-update';
import type {MachineProgress} from '../write/progress.js';
import {progressLine} from '../output/removal-views.js';
import {safe} from '../output/safe-text.js';

/** Each Machine's state: redrawn in place on a terminal, and as a line for each change in a pipe. */
export class WaitDisplay {
  private shown = new Set<string>();
  private readonly redraw: ReturnType<typeof createLogUpdate> | undefined;

  constructor(private readonly stream: NodeJS.WriteStream) {
    this.redraw = stream.isTTY ? createLogUpdate(stream, {showCursor: true}) : undefined;
  }

  /** Leaves what is on the screen there, so that other lines can follow it. */
  keep(): void {
    this.redraw?.done();
  }

  update(machines: readonly MachineProgress[], problem: string | undefined): void {
    const lines = [...machines.map(progressLine), ...(problem ? [safe(`Reconnecting: ${problem}`)] : [])];
    if (this.redraw) this.redraw(lines.join('\n'));
    else for (const line of lines) if (!this.shown.has(line)) this.stream.write(`${line}\n`);
    this.shown = new Set(lines);
  }
}
