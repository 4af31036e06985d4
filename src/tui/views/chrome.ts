/** The top and bottom lines. */
import {releaseText} from '../../output/plan-words.js';
import {safe} from '../../output/safe-text.js';
import {displayWidth} from '../../output/table.js';
import {takesReason} from '../confirmation.js';
import {BINDINGS} from '../keys.js';
import {fleetList, rankingOf} from '../lists.js';
import {cursorOf} from '../navigation.js';
import type {Prompt} from '../state.js';
import type {Store, Viewport} from '../store.js';
import {clip, fit} from '../text.js';
import type {Area} from './parts.js';

export function headerLine({state, backend: {session}}: Store, {width, colours}: Area): string {
  const {fleet, open, staleness} = state;
  const {description, namespace, isLive} = fleet.snapshot.origin;
  const rows = open ? undefined : fleetList(state);
  const group = rows && (rows.items[rows.index]?.group ?? fleet.groups[0]);
  const plan = rankingOf(state)?.plan ?? (group && fleet.defaultPlan(group));
  const access = session ? (session.dryRun === 'none' ? [] : ['dry run']) : ['read-only'];
  const mode = staleness ? 'STALE' : [...(isLive ? ['live'] : []), ...access].join(', ');
  const release = plan ? ` · ${plan.release.provider.ownName ?? 'CAPI'} ${releaseText(plan, '..')}` : '';
  const room = width - displayWidth(mode + release) - 2;
  const where = clip(safe(`ns ${open?.group.namespace ?? namespace ?? 'all'}`), Math.floor(room / 2), 'middle');
  const source = clip(safe(description), room - displayWidth(where) - 3, 'middle');
  return clip(
    `${fit(`${source} · ${where}${release}`, width - displayWidth(mode))}${staleness ? colours.inverse(colours.red(mode)) : colours.bold(mode)}`,
    width,
  );
}

const QUESTIONS: Readonly<Record<Prompt['kind'], string>> = {
  reason: 'Reason',
  balance: 'Balance by which label? (default: zone)',
  namespace: 'Namespace (empty for all)',
};

export function statusLine({state}: Store, {width, colours}: Area): string {
  const {filter} = cursorOf(state);
  if (state.prompt) return clip(`${QUESTIONS[state.prompt.kind]}: ${safe(state.prompt.text)}_`, width, 'start');
  if (state.isFiltering) return clip(`/${safe(filter)}_`, width, 'start');
  if (state.staleness) return colours.red(clip(safe(`Writing is off. ${state.staleness}`), width));
  return clip(safe(state.message ?? (filter && !state.overlay ? `Filter: ${filter} (Esc clears it)` : '')), width);
}

export function hintLine(store: Store, {width, colours}: Area, {overlayOverflow}: Viewport): string {
  const {overlay, open, staleness, isFiltering, overlayTop, prompt} = store.state;
  const scroll = overlayOverflow > overlayTop ? [['j', 'more below']] : [];
  let hints = BINDINGS.flatMap(({label, hint, writes}) =>
    hint?.screens.includes(open ? 'ranking' : 'groups') && !(writes && staleness)
      ? [[label.replace(' ', '/'), hint.text]]
      : [],
  );
  if (isFiltering)
    hints = [
      ['Enter', 'keep'],
      ['Esc', 'clear'],
    ];
  if (overlay)
    hints = [
      ...(store.mayConfirm()
        ? [
            ['y', 'confirm'],
            ['n', 'cancel'],
          ]
        : [['Esc', 'back']]),
      ...(overlay.kind === 'confirm' && takesReason(overlay.plan) ? [['e', 'give a reason']] : []),
      ...(overlay.kind === 'namespaces'
        ? [
            ['Enter', 'switch'],
            ['/', 'type a name'],
          ]
        : scroll),
    ];
  if (prompt)
    hints = [
      ['Enter', 'accept'],
      ['Esc', 'cancel'],
    ];
  return clip(hints.map(([key = '', text = '']) => `${colours.bold(key)} ${text}`).join('  '), width);
}
