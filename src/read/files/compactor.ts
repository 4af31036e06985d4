import {withoutUnreadFields} from '../../model/decode/machine.js';
import {isJsonObject, type JsonObject, MAX_DEPTH, tryJson} from '../../util/json.js';

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const [OPEN_MAP, CLOSE_MAP, OPEN_LIST, CLOSE_LIST] = [0x7b, 0x7d, 0x5b, 0x5d];

/** The items of a List are this deep. */
const ITEM_DEPTH = 3;

/**
 * Parses a large JSON dump while it is read, one item at a time, so that its text is never in memory whole.
 * Six sevenths of what kubectl writes are indentation and managedFields that no plan reads.
 * Whatever is not valid JSON passes unchanged, for the parser to report.
 */
export class Compactor {
  /** By the string that stands in its place in `bytes`. */
  readonly items = new Map<string, JsonObject>();
  private readonly prefix = crypto.randomUUID();
  private readonly done: Buffer[] = [];
  private pending: Buffer[] = [];
  private depth = 0;
  private isInString = false;
  private isEscaped = false;
  private isTooDeep = false;

  add(chunk: Buffer): void {
    let start = 0;
    const cut = (end: number): Buffer => {
      const piece = Buffer.concat([...this.pending, chunk.subarray(start, end)]);
      [this.pending, start] = [[], end];
      return piece;
    };
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (this.isInString) {
        this.isInString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      } else if (byte === QUOTE) {
        this.isInString = true;
      } else if (byte === OPEN_MAP || byte === OPEN_LIST) {
        if (++this.depth === ITEM_DEPTH) this.done.push(cut(index));
        this.isTooDeep ||= this.depth > MAX_DEPTH;
      } else if ((byte === CLOSE_MAP || byte === CLOSE_LIST) && this.depth-- === ITEM_DEPTH) {
        this.done.push(this.isTooDeep ? cut(index + 1) : this.setAside(cut(index + 1)));
      }
    }
    this.pending.push(chunk.subarray(start));
  }

  get bytes(): Buffer {
    return Buffer.concat([...this.done, ...this.pending]);
  }

  private setAside(item: Buffer): Buffer {
    const value = tryJson(item.toString());
    if (!isJsonObject(value)) return item;
    const standIn = `${this.prefix} ${this.items.size}`;
    this.items.set(standIn, withoutUnreadFields(value));
    return Buffer.from(`"${standIn}"`);
  }
}

/** Puts the items back into a document that was parsed from a Compactor's `bytes`. */
export function withItems(value: unknown, items: ReadonlyMap<string, JsonObject>, depth = 1): unknown {
  if (depth === ITEM_DEPTH) return (typeof value === 'string' && items.get(value)) || value;
  const restored = (child: unknown): unknown => withItems(child, items, depth + 1);
  if (Array.isArray(value)) return value.map(restored);
  return isJsonObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, child]) => [key, restored(child)]))
    : value;
}
