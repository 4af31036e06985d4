import type {UserFlags} from '../model/suggestions.js';
import type {Rendered} from '../output/explain-view.js';
import {Progress} from '../output/progress.js';
import {type Style, styleFor} from '../output/style.js';
import {writeOut} from './lost-output.js';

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
