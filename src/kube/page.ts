import {tryJson, valueAt} from '../util/json.js';

const ITEMS = '"items":[';
const METADATA = '"metadata":';

/**
 * Parses the items of a list one at a time, so that each is garbage before the next exists. Returns the text of the
 * list with the items that are left, which is always at least the last.
 *
 * The API server opens all items alike, which suggests where one ends. That guess is safe, as the text from an item's
 * start parses only if it ends where the item does.
 */
export function takeItems(page: Buffer, take: (item: unknown) => void): string {
  const first = page.indexOf(ITEMS) + ITEMS.length;
  const head = page.toString('utf8', 0, first);
  const openingEnd = page.indexOf(METADATA, first);
  let start = first;
  if (openingEnd >= 0 && Array.isArray(valueAt(tryJson(`${head}]}`), 'items'))) {
    const boundary = Buffer.concat([Buffer.from(','), page.subarray(first, openingEnd + METADATA.length)]);
    for (let end = page.indexOf(boundary, start); end >= 0; end = page.indexOf(boundary, start)) {
      const item = tryJson(page.toString('utf8', start, end));
      if (item === undefined) break;
      take(item);
      start = end + 1;
    }
  }
  return start === first ? page.toString() : head + page.toString('utf8', start);
}
