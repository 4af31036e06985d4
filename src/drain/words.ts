import {age, listed} from '../util/words.js';
import type {Forecast} from './types.js';

export function verdictWords({verdict, lasting, serialised}: Forecast): string {
  if (verdict === 'completes') return serialised ? 'completes slowly' : verdict;
  return lasting ? `blocked ${lasting.replace('-', ' ')}` : verdict;
}

/** Whole sentences on how the Machine's deletion goes. */
export function describeForecast(name: string, forecast: Forecast): string {
  const {verdict, lasting, timeoutSeconds, serialised, blockers, blockedAmong, skippedBecause} = forecast;
  const howLong = {
    'for-ever': 'until someone changes something',
    'for-now': 'for now',
    'until-timeout': 'until its timeout',
  };
  const lead = {
    completes: `The drain of ${name} completes${serialised ? ', but a disruption budget lets only a few Pods go at a time' : ''}.`,
    skipped: `${name} is not drained, because ${skippedBecause ?? ''}.`,
    blocked: `The deletion of ${name} is blocked ${lasting ? howLong[lasting] : ''}.`,
    uncertain:
      blockedAmong.length > 0
        ? `At least one of ${listed(blockedAmong)} is blocked, and timing decides which.`
        : `The deletion of ${name} may be blocked.`,
  }[verdict];
  const causes = blockers.toSorted((a, b) => Number(b.sure) - Number(a.sure)).map(({message}) => message);
  const shown =
    causes.length > 4
      ? [...causes.slice(0, 3), `There are ${causes.length - 3} more causes, which -o json lists.`]
      : causes;
  const timeout =
    timeoutSeconds && (blockers.length > 0 || serialised)
      ? [`After ${age(timeoutSeconds * 1000)} it goes anyway, and the Pods still there are killed.`]
      : [];
  return [lead, ...shown, ...timeout].join(' ');
}
