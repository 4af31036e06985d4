/** What each finding means for a removal. A new code does not compile until it has a row here. */
import {controllerOf} from '../../controllers/registry.js';
import {FINDING_CODES, type FindingCode} from '../../model/findings.js';
import type {Removal} from './removal.js';

type Ruling =
  | {readonly effect: 'passes'}
  /** `advice` is added to the finding, where that does not say what to do. */
  | {readonly effect: 'refuses'; readonly advice?: string}
  /** It refuses unless the user names the code with --allow. */
  | {readonly effect: 'can-be-allowed'; readonly advice: string};

/** The first exception that applies takes the row's place. */
export type Guard = Ruling & {readonly except?: readonly (Ruling & {readonly when: (removal: Removal) => boolean})[]};

const PASSES = {effect: 'passes'} as const;
const REFUSES = {effect: 'refuses'} as const;

export const GUARDS = {
  'wrong-machines': REFUSES,
  'count-falls-further': REFUSES,
  'count-would-rise': REFUSES,
  'etcd-members': REFUSES,
  'role-emptied': REFUSES,
  changed: REFUSES,
  'too-many': REFUSES,
  incomplete: REFUSES,
  stalled: REFUSES,
  'invalid-replicas': REFUSES,
  'preflight-blocked': REFUSES,
  'group-deleting': REFUSES,
  paused: {effect: 'refuses', advice: 'Resume it first.'},
  'scale-withheld': REFUSES,
  'provider-decides': {
    effect: 'refuses',
    advice: 'Use mark, and scale it yourself, if its manual says that marks are honoured.',
  },
  'rollout-in-progress': {
    effect: 'can-be-allowed',
    advice: 'Let the rollout finish first, or pass --allow rollout-in-progress.',
    // A control plane takes marked members before outdated ones, so a rollout does not change who goes.
    except: [{effect: 'passes', when: ({group}) => controllerOf(group).role === 'control-plane'}],
  },

  'quorum-lost': {
    effect: 'can-be-allowed',
    advice: 'If you know that etcd is healthy there, pass --allow quorum-lost.',
  },
  'below-autoscaler-min': {
    effect: 'can-be-allowed',
    advice: 'Lower the minimum first, or pass --allow below-autoscaler-min.',
  },
  'replicas-owned-elsewhere': {
    effect: 'can-be-allowed',
    advice: 'Use --no-scale and change the count there, or pass --allow replicas-owned-elsewhere.',
    except: [
      {
        effect: 'refuses',
        advice: 'That owner could not be read, so there is no telling which of its Machines would go.',
        when: ({ownership: {owner, field}}) => owner.writable && !field,
      },
      // The count is written where it is owned, or not at all.
      {
        effect: 'passes',
        when: ({ownership, scales, plan}) => ownership.owner.writable || !scales || plan.certainty === 'unknown',
      },
    ],
  },

  // These can change who goes, and then `wrong-machines` refuses.
  'scale-down-pending': PASSES,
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
  'rollout-paused': PASSES,
  'rollout-stuck': PASSES,
  'unused-mark': PASSES,
  'unhealthy-stays': PASSES,
  'mark-is-label': PASSES,
  'mark-key-ignored': PASSES,
  'deletion-held': PASSES,
  quorum: PASSES,
  'not-counted': PASSES,
  'not-drained': PASSES,
  'above-autoscaler-max': PASSES,
  'zone-imbalance': PASSES,
  autoscaled: PASSES,

  // The forecast stops a removal only under --drain-check=refuse.
  'drain-blocked': PASSES,
  'drain-uncertain': PASSES,
  'no-room': PASSES,
  'data-lost': PASSES,

  // Only diff gives these.
  'apply-refused': REFUSES,
  'count-dropped': REFUSES,
  'rollout-starts': REFUSES,
  'not-modelled': REFUSES,
  'merged-locally': REFUSES,

  // These are limits of the prediction, which the plan's certainty shows.
  'timing-matters': PASSES,
  'release-assumed': PASSES,
  'not-checked': PASSES,
} as const satisfies Record<FindingCode, Guard>;

/** The values of --allow. */
export const ALLOWABLE = FINDING_CODES.filter((code) => GUARDS[code].effect === 'can-be-allowed');
