import {safe} from './safe-text.js';

const CLEAR_LINE = '\r\u001B[K';
const QUIET_FOR = 400;

/** One line of status on a terminal, shown only once the work has taken a while. */
export class Progress {
  private text = '';
  private timer: NodeJS.Timeout | undefined;
  private isShown = false;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  /** `isLong` shows it at once, before work that blocks the timer. */
  update(text: string, isLong = false): void {
    if (!this.stream.isTTY) return;
    this.text = text;
    if (this.isShown || isLong) this.draw();
    else this.start(text);
  }

  /** Starts the clock, unless it is running. */
  start(text: string): void {
    if (!this.stream.isTTY) return;
    this.text ||= text;
    this.timer ??= setTimeout(() => this.draw(), QUIET_FOR).unref();
  }

  clear(): void {
    clearTimeout(this.timer);
    if (this.isShown) this.stream.write(CLEAR_LINE);
    [this.timer, this.isShown, this.text] = [undefined, false, ''];
  }

  private draw(): void {
    this.isShown = true;
    this.stream.write(CLEAR_LINE + safe(this.text).slice(0, (this.stream.columns || 80) - 1));
  }
}
