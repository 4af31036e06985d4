/** Byte order, as in Go: `m-10` comes before `m-2`, and no locale has a say. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function byName(a: {readonly name: string}, b: {readonly name: string}): number {
  return compareText(a.name, b.name);
}
