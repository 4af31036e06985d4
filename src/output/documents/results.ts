/** What the commands that write print as JSON. Scripts depend on it: add fields freely, never rename or remove one. */

import {isOfClusterApi, resourceName} from '../../model/kinds.js';
import type {MarkDetails} from '../../model/mark-details.js';
import {type ApiObject, isGroup, MACHINE} from '../../model/objects.js';
import type {DryRun} from '../../model/suggestions.js';
import {pointerTo} from '../../owners/count-field.js';
import {uncheckedIn} from '../../write/drain-check.js';
import type {MarkOperation} from '../../write/mark/annotations.js';
import type {MarkOutcome} from '../../write/mark/steps/write-marks.js';
import type {MachineProgress} from '../../write/progress.js';
import type {WriteResult} from '../../write/runner.js';
import type {Verdict} from '../../write/step.js';
import type {Write} from '../../write/write-plan.js';
import {nextStepOf, offer, refusedOn, type UserFlags} from '../suggestions.js';
import {API_VERSION, type FindingDocument, findingDocuments, type PlanDocument, planDocument} from './plans.js';

export interface MachineResult {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  readonly result:
    'marked' | 'unmarked' | 'already-marked' | 'not-marked' | 'already-deleting' | 'failed' | 'not-attempted';
  /** The mark that was set, found or removed. */
  readonly mark: MarkDetails | null;
  readonly error: string | null;
}

export interface MarkResultDocument {
  /** Each group's next scale-down. */
  readonly plans: readonly PlanDocument[];
  readonly findings: readonly FindingDocument[];
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'MarkResult';
  readonly operation: MarkOperation;
  readonly dryRun: DryRun;
  /** The context, or the server. */
  readonly connection: string;
  /** Null if the Machines are of several. */
  readonly namespace: string | null;
  readonly verdict: 'done' | 'refused' | 'declined' | 'failed' | 'interrupted';
  readonly machines: readonly MachineResult[];
  /** The command that does what is left. */
  readonly next: string | null;
}

export interface WriteDocument {
  readonly operation: 'mark' | 'scale' | 'unmark' | 'note' | 'clear-note' | 'hold' | 'delete' | 'release';
  readonly kind: string;
  readonly name: string;
  /** These two are set for a platform's own object, which may be in another namespace. */
  readonly resource?: string;
  readonly namespace?: string;
  /** For `scale`: the JSON pointer of the count, and its change. */
  readonly path: string | null;
  readonly from: number | null;
  readonly to: number | null;
  /**
   * `unknown`: it was sent, and the API server neither confirmed nor refused it.
   * `not-needed`: someone else had done it meanwhile.
   */
  readonly state: 'not-done' | 'done' | 'not-needed' | 'unknown';
}

export interface RemovalResultDocument {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'RemovalResult';
  readonly dryRun: DryRun;
  readonly connection: string;
  /** Null if the Machines are of several. */
  readonly namespace: string | null;
  /** The exit code is 1 for `failed`, 3 for `refused` and `declined`, 4 for `diverged`, 5 for `timed-out`, 130 for `interrupted`, and otherwise 0. */
  readonly verdict: Verdict;
  readonly message: string;
  readonly plans: readonly PlanDocument[];
  readonly refusals: readonly FindingDocument[];
  /** What the safety checks could not look at. Empty if they all ran. */
  readonly notChecked: readonly string[];
  readonly writes: readonly WriteDocument[];
  readonly machines: readonly MachineProgress[];
  /** The command that carries on, or after a divergence the one that shows where things stand. */
  readonly next: string | null;
  /** These three only for `replace`: the new Machines, and while a count is raised the command that puts it back. */
  readonly operation?: 'replace';
  readonly successors?: readonly string[];
  readonly backOut?: string | null;
}

const MARK_VERDICTS: Partial<Record<Verdict, MarkResultDocument['verdict']>> = {
  written: 'done',
  'dry-run': 'done',
  declined: 'declined',
  refused: 'refused',
  interrupted: 'interrupted',
};

export function markResultDocument(result: WriteResult, flags: UserFlags): MarkResultDocument {
  const {plan, journal, verdict, dryRun, namespace = null} = result;
  const findings = verdict === 'refused' ? plan.refusals : [...plan.risks, ...plan.findings];
  return {
    apiVersion: API_VERSION,
    kind: 'MarkResult',
    operation: plan.operation === 'unmark' ? 'unmark' : 'mark',
    dryRun,
    connection: plan.snapshot.origin.description,
    namespace,
    verdict: MARK_VERDICTS[verdict] ?? 'failed',
    machines: [...journal.marks.values()].map((outcome) => {
      const {name, namespace, uid} = outcome.machine;
      return {name, namespace, uid, result: outcome.result, mark: outcome.mark, error: failureOf(outcome, flags)};
    }),
    plans: plan.plans.map((one) => planDocument(one, flags)),
    findings: findingDocuments(findings, plan, flags),
    next: offer(result.next, journal, flags),
  };
}

export function failureOf({error, mayHaveLanded}: MarkOutcome, flags: UserFlags): string | null {
  return error
    ? `${error.message}${mayHaveLanded ? ' The write may have landed.' : ''} ${nextStepOf(error, flags)}`
    : null;
}

export function removalResultDocument(result: WriteResult, flags: UserFlags): RemovalResultDocument {
  const {plan, journal, verdict, message, dryRun, namespace = null} = result;
  const ofReplace = {
    operation: 'replace',
    successors: journal.successors,
    backOut: offer(journal.backOut, journal, flags),
  } as const;
  return {
    apiVersion: API_VERSION,
    kind: 'RemovalResult',
    dryRun,
    connection: plan.snapshot.origin.description,
    namespace,
    verdict,
    message,
    refusals: findingDocuments(result.refusals, refusedOn(journal.snapshot), flags),
    notChecked: uncheckedIn(plan),
    writes: journal.writes.map(writeDocument),
    machines: [...journal.progress.values()],
    plans: plan.plans.map((one) => planDocument(one, flags)),
    next: offer(result.next, journal, flags),
    ...(plan.operation === 'replace' ? ofReplace : {}),
  };
}

function writeDocument(write: Write): WriteDocument {
  const {operation, state} = write;
  if (operation !== 'scale')
    return {operation, kind: MACHINE.kind, name: write.machine.name, path: null, from: null, to: null, state};
  const {object = write.group, path = []} = write.field ?? {};
  const place = isPlatformObject(object) ? {resource: resourceName(object.type), namespace: object.namespace} : {};
  return {operation, kind: object.type.kind, name: object.name, ...place, path: pointerTo(path), ...write.count, state};
}

export function isPlatformObject(object: ApiObject): boolean {
  return !isGroup(object) && !isOfClusterApi(object.type);
}
