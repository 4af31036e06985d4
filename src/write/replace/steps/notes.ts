import {type Machine, uidsOf} from '../../../model/objects.js';
import {noteOn, type ReplaceNote} from '../../../model/replace-note.js';
import {uniqueBy} from '../../../util/collections.js';
import {type MarkEdit, noteEdit} from '../../mark/annotations.js';
import {writeMarks} from '../../mark/steps/write-marks.js';
import {throwFirstFailure} from '../../remove/steps/mark-victims.js';
import type {StepHandler, WriteRun} from '../../step.js';
import type {ClearNotesStep, ReplaceBatchStep} from '../../write-plan.js';
import {batchNoteOn, begunAmong} from '../replacement.js';

export async function writeNotes(
  machines: readonly Machine[],
  note: ReplaceNote | null,
  {session, journal}: WriteRun,
  isStillDue?: MarkEdit['isStillDue'],
): Promise<void> {
  const outcomes = await writeMarks(
    session,
    note ? 'mark' : 'unmark',
    machines.map((machine) => noteEdit(machine, note, isStillDue)),
    // A note is gone with its Machine.
    {mayGo: note ? begunAmong(machines) : machines},
  );
  journal.recordOutcomes(note ? 'note' : 'clear-note', outcomes);
  throwFirstFailure(outcomes);
  session.signal?.throwIfAborted();
}

/**
 * The batch takes its notes with it when it goes. So a copy is first left on the next Machine to be replaced, or after the
 * last batch on the group's newest, where it tells a second run which names are done and which Machines are successors.
 */
export async function leaveBookmark(
  {next}: ReplaceBatchStep,
  others: readonly Machine[],
  note: ReplaceNote,
  run: WriteRun,
): Promise<void> {
  const keeper = next ?? others.at(-1);
  if (!keeper) return;
  run.journal.bookmarks.set(keeper.uid, keeper);
  await writeNotes([keeper], {...note, role: 'bookmark'}, run, (machine) => !batchNoteOn([machine]));
}

export const clearNotes: StepHandler<ClearNotesStep> = {
  perform: async (step, run) => {
    const replaced = uidsOf(step.replaced);
    const keepers = uniqueBy([...step.bookmarks, ...run.journal.bookmarks.values()], ({uid}) => uid);
    await writeNotes(
      keepers.filter(({uid}) => !replaced.has(uid)),
      null,
      run,
      // Another run may have begun with that Machine.
      (machine) => noteOn(machine)?.role === 'bookmark',
    );
  },
};
