import pRetry from 'p-retry';
import {markDetails} from '../controllers/common/mark-details.js';
import type {RawObject} from '../decode/decoder.js';
import {hasStatus} from '../kube/api-errors.js';
import {listAll, reduceItem} from '../kube/list.js';
import type {Machine} from '../model/objects.js';
import {edited, editFor, isWrite, type MarkEdit, type MarkOperation} from '../operations/marks/edits.js';
import type {MachineResult} from '../operations/marks/mark-result.js';
import {UserError} from '../util/errors.js';
import {isJsonObject} from '../util/json.js';
import {isInDoubt, patch, resourceOf} from './patch.js';
import type {Session} from './session.js';

export interface MarkOutcome extends Pick<MachineResult, 'result' | 'mark'> {
  readonly edit: MarkEdit;
  /** As last seen. */
  readonly machine: Machine;
  readonly error?: UserError;
  /** It failed, but one of its attempts got no answer. */
  readonly mayHaveLanded?: boolean;
}

/** A Machine's status can change several times a second while it provisions. */
const RETRIES = {retries: 7, minTimeout: 20, maxTimeout: 500, randomize: true};

/** Writes one edit, conditional on what was read. After a conflict it reads again and decides again. Never throws a UserError. */
export async function writeMark(session: Session, operation: MarkOperation, planned: MarkEdit): Promise<MarkOutcome> {
  let edit = planned;
  let mayHaveLanded = false;
  const attempt = async (attemptNumber: number): Promise<MarkOutcome> => {
    if (attemptNumber > 1) {
      const machine = await readAgain(session, planned.machine);
      // Only after a lost reply is an equal value ours. Otherwise another run wrote it in the same second.
      const isAsWanted = Object.entries(planned.annotations).every(
        ([key, value]) => (machine.annotations[key] ?? null) === value,
      );
      if (mayHaveLanded && isAsWanted) return written(operation, planned, machine);
      edit = redecide(planned, machine);
    }
    if (!isWrite(edit)) return unwritten(operation, edit);
    const {machine, annotations} = edit;
    const {uid, resourceVersion} = machine;
    const answer = await patch(session, machine, {
      type: 'merge',
      value: {metadata: {uid, resourceVersion, annotations}},
    }).catch((error: unknown) => {
      mayHaveLanded ||= isInDoubt(error);
      throw error;
    });
    const after = isJsonObject(answer)
      ? reduceItem(session.reader.client, resourceOf(machine), answer, await machineDecoderOf(session))
      : edited(edit);
    return written(operation, edit, after);
  };

  try {
    return await pRetry(attempt, {
      ...RETRIES,
      shouldRetry: ({error, attemptNumber}) =>
        !session.signal?.aborted && (hasStatus(error, 404, 409) || (isInDoubt(error) && attemptNumber < 3)),
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {edit, machine: edit.machine, result: 'failed', mark: null, error, mayHaveLanded};
  }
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
  const [value = null] = Object.values(planned.annotations);
  const edit = editFor(machine, planned.keys, value);
  const isNewMark = (key: string): boolean => machine.annotations[key] !== planned.machine.annotations[key];
  if (value === null && Object.keys(edit.annotations).some(isNewMark)) {
    throw new UserError(
      `Someone marked ${machine.name} anew meanwhile, and that mark was left alone.`,
      'See who with kubectl capi-scaledown marks.',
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
