/** In the order in which Machines leave. */
export const FATES = ['deleting', 'delete', 'maybe', 'later', 'keep'] as const;

export type Fate = (typeof FATES)[number];

export const REASONS = [
  'deleting',
  'group-deleting',
  'remediation',
  'marked',
  'updating',
  'unhealthy',
  'name-order',
  'oldest',
  'newest',
  'age-saturated',
  'future-dated',
  'moved',
  'marked-outdated',
  'outdated-unhealthy',
  'outdated',
  'already-chosen',
  'no-failure-domain',
  'failure-domain',
  'replaced',
  'provider-decides',
  'not-checked',
] as const;

export type Reason = (typeof REASONS)[number];

export function withFate<Item extends {readonly fate: Fate}>(
  items: readonly Item[],
  ...fates: readonly Fate[]
): Item[] {
  return items.filter(({fate}) => fates.includes(fate));
}
