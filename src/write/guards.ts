/** The one answer to "May this be allowed?": what each finding means for each way of writing. A new code does not compile until it has a row here. */

import {controllerOf} from '../controllers/registry.js';
import {type Finding, finding, FINDING_CODES, type FindingCode} from '../model/findings.js';
import {isDeleting, type Machine} from '../model/objects.js';
import type {Plan} from '../plan/plan.js';
import {counted} from '../util/words.js';

/** `scale` lowers a count, `surge` raises it first, and `delete` deletes a Machine directly. */
export type Method = 'mark' | 'scale' | 'surge' | 'delete';

export const DRAIN_CHECKS = ['warn', 'refuse', 'off'] as const;
export type DrainCheck = (typeof DRAIN_CHECKS)[number];

export interface GuardTerms {
  /** The findings to go ahead despite, where their guard allows that. */
  readonly allow: readonly FindingCode[];
  readonly drainCheck?: DrainCheck | undefined;
}

/** One group's write, as a guard sees it. */
export interface Guarded {
  readonly method: Method;
  readonly terms: GuardTerms;
  readonly plan?: Plan | undefined;
  /** The plugin itself would write the count. */
  readonly scales?: boolean;
}

/** `asks`: it needs the user's consent. `can-be-allowed`: it refuses unless the user names the code with --allow. */
type GuardEffect = 'passes' | 'asks' | 'refuses' | 'can-be-allowed';

interface Ruling {
  readonly effect: GuardEffect;
  /** It is added to the finding, where that does not say what to do. */
  readonly advice?: string;
  /** The first exception that applies takes the ruling's place. */
  readonly except?: readonly (Ruling & {readonly when: (write: Guarded, finding: Finding) => boolean})[];
}

/** A row holds for `scale`, and for `surge` and `delete` unless those have their own. Without its own, `mark` refuses. */
type Row = Ruling & Partial<Record<Exclude<Method, 'scale'>, Ruling>>;

const PASSES = {effect: 'passes'} as const;
const ASKS = {effect: 'asks'} as const;
const REFUSES = {effect: 'refuses'} as const;
/** It is about a smaller count than the group ever has while a Machine is replaced. */
const KEEPS_THE_COUNT = {surge: PASSES, delete: PASSES};
const NO_SUCCESSOR: Ruling = {
  effect: 'refuses',
  advice: 'A deleted Machine may then get no successor, so wait until that is over.',
};
const UNLESS_ONE_COMES: Ruling = {
  effect: 'can-be-allowed',
  advice: 'Put that right first, or pass --allow no-successor if you know that one will come.',
};
const STRICT_DRAIN_CHECK = {
  effect: 'refuses',
  advice: '--drain-check=refuse lets only a drain that completes go ahead.',
  when: ({terms}: Guarded) => terms.drainCheck === 'refuse',
} as const;
/** These findings are errors only where the harm is sure, or a quorum is at stake. */
const UNLESS_SURE = {effect: 'passes', when: (_: Guarded, {severity}: Finding) => severity !== 'error'} as const;

const GUARDS: Readonly<Record<FindingCode, Row>> = {
  'wrong-machines': REFUSES,
  'count-falls-further': REFUSES,
  'count-would-rise': REFUSES,
  'etcd-members': REFUSES,
  'role-emptied': {...REFUSES, surge: PASSES},
  changed: REFUSES,
  'too-many': REFUSES,
  // The controller's flags can switch its checks off, and not all of those are read.
  'no-successor': {...REFUSES, surge: UNLESS_ONE_COMES, delete: UNLESS_ONE_COMES},
  incomplete: {...REFUSES, mark: ASKS},
  stalled: REFUSES,
  'invalid-replicas': {...REFUSES, ...KEEPS_THE_COUNT},
  'preflight-blocked': REFUSES,
  'group-deleting': REFUSES,
  paused: {effect: 'refuses', advice: 'Resume it first.'},
  'scale-withheld': {...REFUSES, delete: PASSES},
  'provider-decides': {
    effect: 'refuses',
    advice: 'Use mark, and scale it yourself, if its manual says that marks are honoured.',
    mark: ASKS,
    surge: {
      effect: 'refuses',
      advice: 'If its manual says that a deleted Machine is replaced safely, pass --no-surge --allow provider-decides.',
    },
    delete: {effect: 'can-be-allowed', advice: 'If its manual says so, pass --allow provider-decides.'},
  },

  'rollout-in-progress': {
    effect: 'can-be-allowed',
    advice: 'Let the rollout finish first, or pass --allow rollout-in-progress.',
    // A control plane takes marked members before outdated ones, so a rollout does not change who goes.
    except: [
      {effect: 'passes', when: ({plan}) => plan !== undefined && controllerOf(plan.group).role === 'control-plane'},
    ],
    mark: ASKS,
    surge: REFUSES,
    delete: NO_SUCCESSOR,
  },
  'quorum-lost': {
    effect: 'can-be-allowed',
    advice: 'If you know that etcd is healthy there, pass --allow quorum-lost.',
    // Nothing would show when the successor has joined, and the next member may go.
    surge: REFUSES,
    delete: REFUSES,
  },
  'below-autoscaler-min': {
    effect: 'can-be-allowed',
    advice: 'Lower the minimum first, or pass --allow below-autoscaler-min.',
    ...KEEPS_THE_COUNT,
  },
  'replicas-owned-elsewhere': {
    effect: 'can-be-allowed',
    advice: 'Use --no-scale and change the count there, or pass --allow replicas-owned-elsewhere.',
    except: [
      {
        effect: 'refuses',
        advice: 'That owner could not be read, so there is no telling which of its Machines would go.',
        when: ({plan}) => !plan || (plan.ownership.owner.writable && !plan.ownership.field),
      },
      // The count is written where it is owned, or not at all.
      {
        effect: 'passes',
        when: ({plan, scales}) => !scales || plan?.ownership.owner.writable === true || plan?.certainty === 'unknown',
      },
    ],
    delete: PASSES,
  },
  'above-autoscaler-max': {...PASSES, surge: REFUSES},

  // These can change who goes, and then `wrong-machines` refuses.
  'scale-down-pending': {...PASSES, mark: ASKS, surge: REFUSES, delete: NO_SUCCESSOR},
  'in-place-update': PASSES,
  absorbed: PASSES,
  'remediation-pending': PASSES,
  'mark-not-honoured': PASSES,
  'others-go-too': PASSES,
  'mark-bypassed': PASSES,
  'mark-in-template': PASSES,
  tie: PASSES,
  'version-matters': PASSES,

  // These leave the victims as they are. The user sees them with the plan.
  upcoming: {...PASSES, mark: PASSES},
  'rollout-paused': PASSES,
  'rollout-stuck': PASSES,
  'unused-mark': PASSES,
  'unhealthy-stays': PASSES,
  'mark-is-label': PASSES,
  'mark-key-ignored': PASSES,
  quorum: PASSES,
  'not-counted': PASSES,

  'zone-imbalance': PASSES,
  autoscaled: PASSES,
  'no-room': PASSES,

  'data-lost': {
    effect: 'can-be-allowed',
    advice: 'Move the data first, or pass --allow data-lost.',
    except: [UNLESS_SURE],
  },
  'not-drained': {
    effect: 'can-be-allowed',
    advice: 'Drain the Node first, or pass --allow not-drained.',
    except: [UNLESS_SURE],
  },
  'drain-blocked': {
    effect: 'can-be-allowed',
    advice: 'Clear that first, or pass --allow drain-blocked.',
    except: [STRICT_DRAIN_CHECK, UNLESS_SURE],
  },
  'deletion-held': {
    effect: 'can-be-allowed',
    advice: 'If you are ready to do that, pass --allow deletion-held.',
    except: [UNLESS_SURE],
    mark: ASKS,
  },
  'never-run': {
    effect: 'can-be-allowed',
    advice: 'Take a snapshot of etcd, and pass --allow never-run.',
    except: [UNLESS_SURE],
  },
  'drain-uncertain': {...PASSES, except: [STRICT_DRAIN_CHECK]},

  // Only diff gives these.
  'apply-refused': REFUSES,
  'count-dropped': REFUSES,
  'rollout-starts': REFUSES,
  'not-modelled': REFUSES,
  upgrade: REFUSES,
  'upgrade-order': REFUSES,
  'not-rolled-out': REFUSES,
  'merged-locally': REFUSES,

  // These are limits of the prediction, which the plan's certainty shows.
  'timing-matters': PASSES,
  'release-assumed': PASSES,
  'not-checked': {...PASSES, mark: ASKS},
};

function rulingFor(code: FindingCode, method: Method): Ruling {
  const row = Object.hasOwn(GUARDS, code) ? GUARDS[code] : undefined;
  return (method === 'scale' ? row : (row?.[method] ?? (method === 'mark' ? undefined : row))) ?? REFUSES;
}

/** Only a ruling that says so lets a finding pass. */
export function judge(findings: readonly Finding[], write: Guarded): {refusals: Finding[]; risks: Finding[]} {
  const [refusals, risks]: [Finding[], Finding[]] = [[], []];
  for (const one of findings) {
    const general = rulingFor(one.code, write.method);
    const {effect, advice} = general.except?.find(({when}) => when(write, one)) ?? general;
    if (effect === 'passes' || (effect === 'can-be-allowed' && write.terms.allow.includes(one.code))) continue;
    if (effect === 'asks') risks.push(one);
    else refusals.push({...one, severity: 'error', message: advice ? `${one.message} ${advice}` : one.message});
  }
  return {refusals, risks};
}

const METHODS: Readonly<Record<'remove' | 'replace', readonly Method[]>> = {
  remove: ['scale'],
  replace: ['surge', 'delete'],
};

/** The values of --allow that any of these commands takes. None takes a code with which it would refuse all the same. */
export function allowableFor(...operations: readonly ('remove' | 'replace')[]): FindingCode[] {
  const effects = (code: FindingCode, methods: readonly Method[]): GuardEffect[] =>
    methods.map((method) => rulingFor(code, method).effect);
  const isTaken = (own: readonly GuardEffect[]): boolean => own.includes('can-be-allowed') || !own.includes('refuses');
  return FINDING_CODES.filter(
    (code) =>
      effects(code, Object.values(METHODS).flat()).includes('can-be-allowed') &&
      operations.some((operation) => isTaken(effects(code, METHODS[operation]))),
  );
}

export function limitRefusals(machines: readonly Machine[], maxDeletions = Infinity): Finding[] {
  const living = machines.filter((machine) => !isDeleting(machine));
  const message = `${counted(living.length, 'Machine')} would go, and --max-deletions is ${maxDeletions}. Name fewer, or raise the limit.`;
  return living.length > maxDeletions ? [finding('error', 'too-many', message, {machines: living})] : [];
}
