import {setTimeout as sleep} from 'node:timers/promises';
import pMap from 'p-map';
import pRetry from 'p-retry';
import {hasStatus, isTransient} from '../../../kube/api-errors.js';
import {listAll, reduceItem} from '../../../kube/list.js';
import type {RawObject} from '../../../model/decode/decoder.js';
import {type MarkDetails, markDetails} from '../../../model/mark-details.js';
import type {Machine} from '../../../model/objects.js';
import {suggest, SuggestingError} from '../../../model/suggestions.js';
import {UserError} from '../../../util/errors.js';
import {isJsonObject, valueAt} from '../../../util/json.js';
import {isInDoubt, isWorthResending, patch, pauseAskedFor, resourceOf} from '../../guarded-write.js';
import type {Session} from '../../session.js';
import {edited, editFor, isWrite, type MarkEdit, type MarkOperation} from '../annotations.js';

export interface MarkOutcome {
  readonly result:
    'marked' | 'unmarked' | 'already-marked' | 'not-marked' | 'already-deleting' | 'failed' | 'not-attempted';
  /** The mark that was set, found or removed. */
  readonly mark: MarkDetails | null;
  readonly edit: MarkEdit;
  /** As last seen. */
  readonly machine: Machine;
  readonly error?: UserError;
  /** It failed, but one of its attempts is in doubt. */
  readonly mayHaveLanded?: boolean;
}

/** A Machine's status can change several times a second while it provisions. */
const RETRIES = {retries: 7, minTimeout: 20, maxTimeout: 500, randomize: true};

const MAX_ATTEMPTS_IN_DOUBT = 3;
const CONCURRENT_WRITES = 5;

interface MarkWriting {
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
  /** For a caller that has more to look at before a second attempt than the Machine itself. */
  readonly sendsOnce?: boolean;
  /** If one of these is gone, that is progress, and it needs no write. */
  readonly mayGo?: readonly Machine[];
}

/** Never throws a UserError: each outcome has its own. */
export function writeMarks(
  session: Session,
  operation: MarkOperation,
  edits: readonly MarkEdit[],
  {onProgress, sendsOnce = false, mayGo = []}: MarkWriting = {},
): Promise<MarkOutcome[]> {
  let done = 0;
  const write = async (edit: MarkEdit): Promise<MarkOutcome> => {
    const outcome = session.signal?.aborted
      ? unwritten(operation, edit)
      : await writeMark(session, operation, edit, sendsOnce);
    onProgress?.(++done, edits.length);
    const {machine} = edit;
    const hasGone = outcome.error instanceof ReplacedMachine && mayGo.some(({uid}) => uid === machine.uid);
    return hasGone ? {edit, machine, result: 'already-deleting', mark: null} : outcome;
  };
  return pMap(edits, write, {concurrency: CONCURRENT_WRITES});
}

/** Writes one edit, conditional on what was read. Before every further attempt it reads again and decides again. */
async function writeMark(
  session: Session,
  operation: MarkOperation,
  planned: MarkEdit,
  sendsOnce: boolean,
): Promise<MarkOutcome> {
  let edit = planned;
  let [mayHaveLanded, isFailedWrite] = [false, false];
  const attempt = async (attemptNumber: number): Promise<MarkOutcome> => {
    isFailedWrite = false;
    if (attemptNumber > 1) {
      const machine = await readAgain(session, planned.machine);
      // Only after a lost reply is an equal value ours. Otherwise another run wrote it in the same second.
      if (mayHaveLanded && hasAll(machine.annotations, planned)) return written(operation, planned, machine);
      edit = redecide(planned, machine);
    }
    if (!isWrite(edit)) return unwritten(operation, edit);
    const {machine, annotations} = edit;
    const {uid, resourceVersion} = machine;
    const answer = await patch(session, machine, {
      type: 'merge',
      value: {metadata: {uid, resourceVersion, annotations}},
      isShownIn: (answer) => hasAll(valueAt(answer, 'metadata', 'annotations'), edit),
    }).catch((error: unknown) => {
      isFailedWrite = true;
      mayHaveLanded ||= isInDoubt(error);
      throw error;
    });
    const after =
      isJsonObject(answer) && session.dryRun === 'none'
        ? reduceItem(session.reader.client, resourceOf(machine), answer, await machineDecoderOf(session))
        : edited(edit);
    return written(operation, edit, after);
  };

  try {
    return await pRetry(attempt, {
      ...RETRIES,
      shouldRetry: async ({error, attemptNumber}) => {
        const isCurable = isFailedWrite ? isWorthResending(error) || hasStatus(error, 404) : isTransient(error);
        const hasPatience = hasStatus(error, 409, 429) || attemptNumber < MAX_ATTEMPTS_IN_DOUBT;
        if (sendsOnce || !(error instanceof UserError) || !isCurable || !hasPatience) return false;
        await sleep(pauseAskedFor(error), undefined, {signal: session.signal}).catch(() => undefined);
        return !session.signal?.aborted;
      },
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {edit, machine: edit.machine, result: 'failed', mark: null, error, mayHaveLanded};
  }
}

function hasAll(annotations: unknown, edit: MarkEdit): boolean {
  return Object.entries(edit.annotations).every(([key, value]) => (valueAt(annotations, key) ?? null) === value);
}

async function machineDecoderOf({reader}: Session): Promise<(raw: RawObject) => Machine> {
  const {decoder} = await reader.source;
  return (raw) => decoder.decode(raw) as Machine;
}

async function readAgain(session: Session, old: Machine): Promise<Machine> {
  const {namespace, name} = old;
  const {items} = await listAll(
    session.reader.client,
    resourceOf(old),
    {namespace, name},
    await machineDecoderOf(session),
  );
  const machine = items.find((item) => item.name === name);
  if (machine?.uid === old.uid) return machine;
  throw new ReplacedMachine(
    machine
      ? `${name} was deleted and another Machine created under its name, which was left alone.`
      : `${name} no longer exists.`,
    'Look at the group again before choosing a Machine.',
  );
}

/** Repeating the command would not finish the job: it would hit another Machine, or none. */
export class ReplacedMachine extends UserError {}

function redecide(planned: MarkEdit, machine: Machine): MarkEdit {
  if (planned.isStillDue)
    return {...planned, machine, annotations: planned.isStillDue(machine) ? planned.annotations : {}};
  const [value = null] = Object.values(planned.annotations);
  const edit = editFor(machine, planned.keys, value);
  const isNewMark = (key: string): boolean => machine.annotations[key] !== planned.machine.annotations[key];
  if (value === null && Object.keys(edit.annotations).some(isNewMark)) {
    throw new SuggestingError(
      `Someone marked ${machine.name} anew meanwhile, and that mark was left alone.`,
      'See who.',
      suggest('marks', [], {namespace: machine.namespace}),
    );
  }
  return edit;
}

function written(operation: MarkOperation, edit: MarkEdit, machine: Machine): MarkOutcome {
  const [key = ''] = Object.keys(edit.annotations);
  const isMark = operation === 'mark';
  return {
    edit,
    machine,
    result: isMark ? 'marked' : 'unmarked',
    mark: markDetails(isMark ? machine : edit.machine, key),
  };
}

export function unwritten(operation: MarkOperation, edit: MarkEdit): MarkOutcome {
  const {machine, keys} = edit;
  const key = keys.existing(machine);
  if (isWrite(edit)) return {edit, machine, result: 'not-attempted', mark: null};
  if (operation === 'unmark') return {edit, machine, result: 'not-marked', mark: null};
  return {
    edit,
    machine,
    result: key ? 'already-marked' : 'already-deleting',
    mark: key ? markDetails(machine, key) : null,
  };
}

export function isUnfinished({result}: MarkOutcome): boolean {
  return result === 'failed' || result === 'not-attempted';
}
