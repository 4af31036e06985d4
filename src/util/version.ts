/** A release as one number, so that `<` compares correctly: v1.10 is later than v1.9. */
export type Version = number;

export interface VersionRange {
  readonly from: Version;
  readonly to: Version;
}

const PART = 1000;
const PATTERN = /^v?(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?([-+][\w.+-]+)?$/;

export interface ParsedVersion extends VersionRange {
  readonly text: string;
  /** A pre-release or vendor suffix, such as `-rc.0`. */
  readonly suffix: string | undefined;
}

/** `v1.9.2` is one release; `v1.9` is the range of its patch releases. */
export function parseVersion(text: string): ParsedVersion | undefined {
  const [, major, minor, patch, suffix] = PATTERN.exec(text) ?? [];
  if (major === undefined) return undefined;
  const series = (Number(major) * PART + Number(minor)) * PART;
  return {from: series + Number(patch ?? 0), to: series + Number(patch ?? PART - 1), text, suffix};
}

/** The releases that a literal in the code stands for. */
export function releases(first: string, last: string = first): VersionRange {
  const [start, end] = [parseVersion(first), parseVersion(last)];
  if (!start || !end) throw new Error(`not a range of versions: ${first} to ${last}`);
  return {from: start.from, to: end.to};
}

export function formatVersion(version: Version): string {
  return `v${Math.floor(version / PART / PART)}.${minorOf(version)}.${version % PART}`;
}

export function minorOf(version: Version): number {
  return Math.floor(version / PART) % PART;
}

/** The first release of the same minor series. */
export function seriesOf(version: Version): Version {
  return version - (version % PART);
}

export function intersect(a: VersionRange, b: VersionRange): VersionRange | undefined {
  const range = {from: Math.max(a.from, b.from), to: Math.min(a.to, b.to)};
  return range.from <= range.to ? range : undefined;
}
