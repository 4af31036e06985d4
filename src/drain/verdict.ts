import type {DeletionPath} from '../controllers/machine/api.js';
import {groupBy, uniqueBy} from '../util/collections.js';
import {blocker, type CaseBlocker, type Strength} from './scenario.js';
import type {BlockerCode, Forecast} from './types.js';

const IN_DRAIN: readonly BlockerCode[] = ['budget', 'several-budgets', 'wait-completed', 'pod-stays', 'pod-returns'];

export const NO_LOSSES = {lostVolumes: [], destroyedVolumes: [], brokenBudgets: []};

/** What is known of one Machine's deletion, before it is summed up. */
export interface CaseForecast extends Pick<Forecast, 'serialised' | 'pods' | 'notChecked' | keyof typeof NO_LOSSES> {
  readonly deletionPath: DeletionPath;
  /** Undefined if a drain takes place. */
  readonly skippedBecause: string | undefined;
  readonly blockers: readonly CaseBlocker[];
}

export function toForecast({deletionPath, blockers, skippedBecause, serialised, ...atStake}: CaseForecast): Forecast {
  const {drainTimeLeft, volumeTimeLeft} = deletionPath;
  const isTimed = ({code}: CaseBlocker): boolean =>
    code === 'volume' ? volumeTimeLeft !== undefined : IN_DRAIN.includes(code) && drainTimeLeft !== undefined;
  const isSure = ({strength}: CaseBlocker): boolean => strength !== 'maybe';
  const untimed = blockers.filter((one) => !isTimed(one));
  const deciding = untimed.length > 0 ? untimed : blockers;
  const verdict = deciding.some(isSure)
    ? 'blocked'
    : deciding.length > 0
      ? 'uncertain'
      : skippedBecause
        ? 'skipped'
        : 'completes';
  const lasting =
    untimed.length === 0
      ? 'until-timeout'
      : untimed.some(({strength}) => strength === 'for-ever')
        ? 'for-ever'
        : 'for-now';
  const timeout =
    (skippedBecause ? 0 : (drainTimeLeft ?? 0)) +
    (blockers.some(({code}) => code === 'volume') ? (volumeTimeLeft ?? 0) : 0);
  return {
    verdict,
    lasting: verdict === 'blocked' ? lasting : null,
    timeoutSeconds: untimed.length === 0 && timeout > 0 ? Math.ceil(timeout / 1000) : null,
    serialised,
    blockedAmong: verdict === 'uncertain' ? (blockers.find(({among}) => among)?.among ?? []) : [],
    blockers: blockers.map((one) => {
      const {code, kind, namespace, name, pods, message} = one;
      return {code, sure: isSure(one), kind, namespace, name, pods, message};
    }),
    ...atStake,
    skippedBecause: skippedBecause ?? null,
  };
}

/** Only what holds in every one of these cases stays sure. They differ in who else goes, or in the release. */
export function mergeCases([first, ...others]: readonly [CaseForecast, ...CaseForecast[]]): CaseForecast {
  if (others.length === 0) return first;
  const all = [first, ...others];
  const keyOf = ({code, namespace, name}: CaseBlocker): string => `${code} ${namespace ?? ''}/${name ?? ''}`;
  const strengths: readonly Strength[] = ['maybe', 'for-now', 'for-ever'];
  const blockers = [
    ...groupBy(
      all.flatMap((one) => uniqueBy(one.blockers, keyOf)),
      keyOf,
    ).values(),
  ].flatMap((cases) => {
    const weakest = cases.toSorted((a, b) => strengths.indexOf(a.strength) - strengths.indexOf(b.strength)).slice(0, 1);
    const isAlways = cases.length === all.length;
    const among =
      isAlways && cases.every((one) => String(one.among) === String(cases[0]?.among)) ? cases[0]?.among : undefined;
    return weakest.map((one) => (isAlways ? {...one, among} : inDoubt(one)));
  });
  const inAll = (loss: keyof typeof NO_LOSSES): string[] =>
    first[loss].filter((name) => others.every((other) => other[loss].includes(name)));
  const agreeOnCourse = all.every(({skippedBecause}) => !skippedBecause === !first.skippedBecause);
  const disagreement = blocker(
    'not-checked',
    'maybe',
    'Whether its Node is drained depends on the release of Cluster API. State that with --capi-version.',
  );
  return {
    ...first,
    // A timeout that only some releases have cannot be relied on.
    deletionPath: {
      ...first.deletionPath,
      volumeTimeLeft: all.every(({deletionPath}) => deletionPath.volumeTimeLeft !== undefined)
        ? first.deletionPath.volumeTimeLeft
        : undefined,
    },
    blockers: agreeOnCourse ? blockers : [...blockers, disagreement],
    serialised: all.some(({serialised}) => serialised),
    lostVolumes: inAll('lostVolumes'),
    destroyedVolumes: inAll('destroyedVolumes'),
    brokenBudgets: inAll('brokenBudgets'),
    pods: first.pods.map((pod, index) => ({
      ...pod,
      fit: others.every(({pods}) => pods[index]?.fit === pod.fit) ? pod.fit : 'unsure',
      loses: pod.loses.filter((thing) => others.every(({pods}) => pods[index]?.loses.includes(thing))),
    })),
  };
}

function inDoubt(one: CaseBlocker): CaseBlocker {
  const message =
    one.code === 'not-checked'
      ? one.message
      : `Depending on which other Machines go, or on the release: ${one.message}`;
  return {...one, strength: 'maybe', among: undefined, message};
}

/** What is left of a forecast if fewer Machines may go than it supposed. */
export function withoutCompany(caseForecast: CaseForecast): CaseForecast {
  return {
    ...caseForecast,
    blockers: caseForecast.blockers.map((one) =>
      one.code === 'budget' || one.code === 'pod-returns' ? inDoubt(one) : one,
    ),
    pods: caseForecast.pods.map((pod) => ({
      ...pod,
      fit: pod.fit === 'no-room' ? 'unsure' : pod.fit,
      loses: pod.loses.filter((thing) => thing !== 'persistent-volume'),
    })),
    ...NO_LOSSES,
  };
}
