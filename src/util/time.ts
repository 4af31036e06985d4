export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

export function parseTime(value: string): number | undefined {
  const day = RFC_3339.exec(value)?.[1];
  const instant = Date.parse(value);
  if (day === undefined || Number.isNaN(instant)) return undefined;
  // Date.parse would turn the 30th of February into a day in March.
  const dayOfMonth = Number(day.slice(-2));
  return dayOfMonth <= 28 || new Date(day).getUTCDate() === dayOfMonth ? instant : undefined;
}

export function formatTime(instant: number): string {
  return `${new Date(instant).toISOString().slice(0, -'.000Z'.length)}Z`;
}
