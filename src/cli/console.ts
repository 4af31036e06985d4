import type {Rendered} from '../output/explain-view.js';
import {safe} from '../output/safe-text.js';
import {type Style, styleFor} from '../output/style.js';
import type {UserFlags} from '../output/suggestions.js';
import {writeOut} from './endings.js';

/** The process's streams: data goes to stdout, and everything else to stderr. */
export class Console {
  readonly progress = new Progress(process.stderr);
  /** What suggested commands repeat. It is known once the command has parsed its flags. */
  flags: UserFlags = {};

  private held: string[] | undefined;

  get stdout(): Style {
    return styleFor(process.stdout, process.env, this.flags);
  }

  get stderr(): Style {
    return styleFor(process.stderr, process.env, this.flags);
  }

  /** Keeps notices back while something else owns the screen. */
  hold(): void {
    this.progress.clear();
    this.held = [];
  }

  release(): void {
    const notices = this.held ?? [];
    this.held = undefined;
    for (const notice of notices) this.tell(notice);
  }

  print(text: string): void {
    this.write(process.stdout, text);
  }

  tell(text: string): void {
    if (this.held) this.held.push(text);
    else this.write(process.stderr, text);
  }

  show({data, notices}: Rendered): void {
    this.print(data);
    for (const notice of notices) this.tell(notice);
  }

  private write(stream: NodeJS.WriteStream, text: string): void {
    if (text === '') return;
    this.progress.clear();
    writeOut(stream, `${text}\n`);
  }
}

const CLEAR_LINE = '\r\u001B[K';
const QUIET_FOR = 400;

/** One line of status on a terminal, shown only once the work has taken a while. */
class Progress {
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
