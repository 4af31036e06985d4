import {suggest} from '../../model/suggestions.js';
import {findingDocuments} from '../../output/documents/plans.js';
import {headline, lossText, setsText, spreadText, standingText, stepsText} from '../../output/plan-words.js';
import {describeWrite} from '../../output/removal-views.js';
import {safe} from '../../output/safe-text.js';
import {offer, refusedOn} from '../../output/suggestions.js';
import {counted} from '../../util/words.js';
import {pendingWrites} from '../../write/write-plan.js';
import type {Backend} from '../backend.js';
import {alarmsOf, outcomeLines, takesReason} from '../confirmation.js';
import {BINDINGS} from '../keys.js';
import {fleetList, labelLine, rankingOf} from '../lists.js';
import type {Overlay, State} from '../state.js';
import {clip, fit, wrap} from '../text.js';
import {drainDetails, findingsInFull, inspected} from './finding-text.js';
import type {Area} from './parts.js';

export interface OverlayText {
  readonly title: string;
  readonly lines: readonly string[];
}

export function overlayText(overlay: Overlay, state: State, backend: Backend, area: Area): OverlayText {
  const prose = (texts: readonly string[]): string[] =>
    texts.filter(Boolean).flatMap((text) => wrap(safe(text), area.width, '  '));
  const spaced = (...blocks: readonly (readonly string[])[]): string[] =>
    blocks.filter(({length}) => length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block));

  switch (overlay.kind) {
    case 'help': {
      const legend =
        '"delete" is sure to go, "maybe" might, and "later" goes for another reason. > is the cursor, and * a selected Machine.';
      return {
        title: 'Keys',
        lines: spaced(
          BINDINGS.flatMap(({label, help}) => wrap(`${fit(label, 12)}${help}`, area.width, ' '.repeat(12))),
          wrap(legend, area.width),
        ),
      };
    }
    case 'namespaces':
      return {title: 'Namespaces that have groups', lines: namespaceLines(state, overlay.index, area)};
    case 'report':
      return {title: overlay.title, lines: prose(overlay.lines)};
    case 'details': {
      const ranking = rankingOf(state);
      const {items, index} = fleetList(state);
      const group = items[index]?.group;
      const plan = ranking?.plan ?? (group && state.fleet.defaultPlan(group));
      if (!plan) return {title: 'Details', lines: []};
      const machine = ranking?.items[ranking.index];
      const about = machine
        ? [
            standingText(plan, machine),
            `Why: ${machine.explanation}`,
            machine.mark ? `Mark: "${machine.mark.value}"` : '',
            labelLine(machine),
          ]
        : [];
      const summary = [headline(plan), lossText(plan), setsText(plan), stepsText(plan), spreadText(plan)];
      return {
        title: 'Details',
        lines: spaced(
          prose(summary),
          findingsInFull(findingDocuments(plan.findings, plan, backend.flags), area),
          prose(about),
          ranking ? drainDetails(state, inspected(state, ranking), area) : [],
        ),
      };
    }
    case 'confirm': {
      const {plan, request} = overlay;
      const {operation, machines, namespace, reason, noSurge} = request;
      const flags = {...backend.flags, reason, 'no-surge': noSurge};
      const isRefused = plan.refusals.length > 0;
      const writes = isRefused ? [] : pendingWrites(plan).map(describeWrite);
      const command = offer(suggest(operation, machines, {role: 'given'}), plan, flags) ?? '';
      const {description} = state.fleet.snapshot.origin;
      const title = `${isRefused ? 'Refused: ' : ''}${operation} ${counted(machines.length, 'Machine')}`;
      const news = overlay.hasChanged ? [area.colours.bold('The plan changed. Read it again.')] : [];
      const whatIf = state.open?.whatIf.policy
        ? ["This uses the group's real delete policy, not the one that you are trying."]
        : [];
      const toWrite =
        writes.length > 0
          ? [
              ...prose([`Writes in namespace ${namespace} of ${description}:`]),
              ...prose(writes).map((line) => `  ${line}`),
            ]
          : isRefused
            ? []
            : ['There is nothing to write.'];
      const equivalent = prose([
        backend.session ? 'The same from the command line:' : 'Nothing is written here. The command for it is:',
        `$ ${command}`,
      ]);
      // What could stop someone comes first, so that a long list of writes cannot push it out of view.
      return {
        title,
        lines: spaced(
          news,
          findingsInFull(findingDocuments(alarmsOf(plan), refusedOn(plan.snapshot), flags), area),
          prose([
            ...outcomeLines(plan, state.forecaster),
            ...whatIf,
            reason && takesReason(plan) ? `Reason: ${reason}` : '',
          ]),
          toWrite,
          equivalent,
        ),
      };
    }
  }
}

function namespaceLines({namespaces}: State, index: number, {width, colours}: Area): string[] {
  if (namespaces === undefined) return ['Reading...'];
  if (typeof namespaces === 'string') return wrap(safe(`${namespaces} Press / to type a name.`), width);
  return namespaces.map(({name = 'all namespaces', groups}, row) => {
    const line = clip(safe(`${name} (${counted(groups, 'group')})`), width - 2);
    return row === index ? colours.inverse(`> ${line}`) : `  ${line}`;
  });
}
