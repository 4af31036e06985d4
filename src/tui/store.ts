import {targetName} from '../model/kinds.js';
import {groupsInScope} from '../plan/explain.js';
import {planGroup} from '../plan/plan-group.js';
import {resolveTarget} from '../plan/targets/resolve.js';
import {UserError} from '../util/errors.js';
import {pendingWrites} from '../write/write-plan.js';
import type {Backend} from './backend.js';
import {carryOut, type Report} from './carry-out.js';
import {isAgreedTo, planRequest, takesReason, type WriteRequest} from './confirmation.js';
import {DrainLoader, FRESH_FOR} from './drain-loader.js';
import {Fleet, groupKey} from './fleet.js';
import {commandOf} from './keys.js';
import {rankingOf} from './lists.js';
import {NamespaceSwitch} from './namespace-switch.js';
import {balanced, distanceOf, editedText, moved, navigated, opened, typed, withWhatIf} from './navigation.js';
import {AT_TOP, type Prompt, type State} from './state.js';

/** A `y` that was on its way when the plan changed was meant for the old plan. */
const REACTION_TIME = 500;

/** What the view knows about the screen, having laid it out. */
export interface Viewport {
  readonly pageSize: number;
  /** How far the open overlay can scroll. */
  readonly overlayOverflow: number;
}

/** Holds the TUI's state, and changes it for each key and each new Snapshot. */
export class Store {
  state: State;

  /** Settles when the user quits. Rejects for a bug. */
  readonly finished: Promise<void>;
  private finish: (error?: Error) => void = () => undefined;
  private readonly listeners = new Set<() => void>();
  private readonly jobs = new Set<Promise<Report>>();
  private readonly stopping = new AbortController();
  private readonly source: NamespaceSwitch;
  private readonly drains: DrainLoader;

  /** Throws if the target cannot be shown, which is before the screen is taken over. */
  constructor(readonly backend: Backend) {
    const {feed, target, replicas, policy} = backend;
    const fleet = new Fleet(feed.current.snapshot);
    const blank = {
      open: undefined,
      overlay: undefined,
      message: undefined,
      prompt: undefined,
      namespaces: undefined,
      isFiltering: false,
      isWriting: false,
      overlayTop: 0,
    };
    this.state = {...blank, fleet, staleness: feed.current.problem, groups: AT_TOP};
    if (target) {
      const {group, focus} = resolveTarget(fleet.snapshot, target);
      planGroup(fleet.snapshot, group, {policy});
      this.state = opened(
        {...this.state, groups: {...AT_TOP, id: groupKey(group)}},
        group,
        {replicas, policy},
        focus?.uid,
      );
    } else {
      groupsInScope(fleet.snapshot);
      this.state = moved(this.state, 0);
    }
    this.finished = new Promise((resolve, reject) => (this.finish = (error) => (error ? reject(error) : resolve())));
    this.drains = new DrainLoader(
      backend,
      () => this.stopping.signal.aborted || this.guarded(() => this.refresh()),
      (error) => this.fail(error),
    );
    this.set({});
    this.source = new NamespaceSwitch(backend, () => this.guarded(() => this.refresh()));
    if (fleet.groups.length === 0) this.readNamespaces();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  press(key: string, viewport: Viewport): void {
    this.guarded(() => this.handle(key, viewport));
  }

  quit(): void {
    this.finish();
  }

  /** The view calls this once a confirmation is on the screen. No `y` counts before that. */
  shown(): void {
    const {overlay} = this.state;
    if (overlay?.kind !== 'confirm' || overlay.isArmed) return;
    const arm = (): void => {
      const now = this.state.overlay;
      if (now?.kind === 'confirm' && isAgreedTo(now.plan, overlay.plan)) this.set({overlay: {...now, isArmed: true}});
    };
    if (overlay.hasChanged) setTimeout(arm, REACTION_TIME).unref();
    else arm();
  }

  /** Winds down whatever is under way, and returns what the user has yet to be told. */
  async close(): Promise<Report[]> {
    this.source.close();
    this.stopping.abort();
    return Promise.all(this.jobs);
  }

  private guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    this.finish(error instanceof Error ? error : new Error(String(error)));
  }

  private set(change: Partial<State>): void {
    const state = {...this.state, ...change};
    this.state = {...state, forecaster: this.forecasterFor(state, FRESH_FOR.browsing)};
    for (const listener of this.listeners) listener();
  }

  private forecasterFor({open, fleet}: State, freshFor: number): State['forecaster'] {
    if (!open || !this.backend.drainFeed || this.stopping.signal.aborted) return undefined;
    this.drains.want(fleet.snapshot, open.group, freshFor);
    return this.drains.forecasterOf(open.group) ?? 'loading';
  }

  private refresh(): void {
    const {snapshot, problem} = this.source.feed.current;
    const {open, overlay} = this.state;
    const fleet = new Fleet(snapshot);
    const group = open && fleet.find(open.group);
    let state: State = {...this.state, fleet, staleness: problem, open: open && group && {...open, group}};
    if (open && !group)
      state = {...state, isFiltering: false, prompt: undefined, message: `${targetName(open.group)} no longer exists.`};
    if (open && group)
      state = withWhatIf(state, {selected: new Set(fleet.machines(group, open.whatIf.selected).map(({uid}) => uid))});
    if (overlay?.kind === 'confirm') {
      const plan = planRequest(fleet.snapshot, overlay.request, this.backend, this.forecasterFor(state, Infinity));
      const news = isAgreedTo(plan, overlay.plan) ? {} : {hasChanged: true, isArmed: false};
      state = {...state, overlay: {...overlay, plan, ...news}};
    }
    this.set(moved(state, 0));
  }

  private handle(key: string, viewport: Viewport): void {
    const command = commandOf(key);
    const state = {...this.state, message: this.jobs.size > 0 ? this.state.message : undefined};
    if (key === '<ctrl-c>') this.quit();
    else if (state.prompt) this.handleInPrompt(state.prompt, key);
    else if (state.overlay?.kind === 'namespaces') this.handleInNamespaces(state.overlay.index, key, viewport);
    else if (state.overlay) this.handleInOverlay(key, viewport);
    else if (state.isFiltering) this.set(typed(state, key));
    else if (command === 'quit') this.quit();
    else if (command === 'mark' || command === 'unmark' || command === 'remove' || command === 'replace')
      this.ask(command);
    else if (command === 'replace-in-turn') this.ask('replace', true);
    else if (command === 'namespace') this.offerNamespaces();
    else if (command) this.set(navigated(state, command, viewport.pageSize));
  }

  private handleInPrompt(prompt: Prompt, key: string): void {
    const {kind, text} = prompt;
    if (key !== '<enter>')
      return this.set({prompt: key === '<escape>' ? undefined : {kind, text: editedText(text, key) ?? text}});
    this.set({prompt: undefined});
    const {overlay} = this.state;
    if (kind === 'balance') this.set(moved(balanced(this.state, text), 0));
    else if (kind === 'namespace') this.switchTo(text.trim() || undefined);
    else if (overlay?.kind === 'confirm')
      this.confirm({...overlay.request, reason: text.trim() || undefined}, overlay.hasChanged);
  }

  private offerNamespaces(): void {
    this.set({overlay: {kind: 'namespaces', index: 0}, overlayTop: 0, message: undefined});
    this.readNamespaces();
  }

  private readNamespaces(): void {
    this.source
      .rows()
      .then((namespaces) => this.set({namespaces}))
      .catch((error: unknown) => this.fail(error));
  }

  private handleInNamespaces(index: number, key: string, {pageSize}: Viewport): void {
    const rows = typeof this.state.namespaces === 'object' ? this.state.namespaces : [];
    const distance = distanceOf(commandOf(key), pageSize);
    if (distance !== undefined) {
      const next = Math.max(Math.min(index + distance, rows.length - 1), 0);
      this.set({overlay: {kind: 'namespaces', index: next}, overlayTop: Math.max(next - pageSize, 0)});
    } else if (key === '<enter>' && rows[index]) this.switchTo(rows[index].name);
    else if (key === '/') this.set({prompt: {kind: 'namespace', text: ''}});
    else if (['<escape>', 'n', 'q'].includes(key)) this.set({overlay: undefined});
  }

  private switchTo(namespace: string | undefined): void {
    this.set({
      overlay: undefined,
      message: `Reading ${namespace === undefined ? 'all namespaces' : `namespace ${namespace}`}...`,
    });
    this.source
      .open(namespace)
      .then((hasSwitched) => {
        if (!hasSwitched) return;
        // A question about the old namespace must not be answered on the new one's screen.
        this.state = {
          ...this.state,
          open: undefined,
          overlay: undefined,
          prompt: undefined,
          message: undefined,
          groups: {...this.state.groups, id: undefined, index: 0},
        };
        this.refresh();
      })
      .catch((error: unknown) =>
        error instanceof UserError ? this.set({message: `${error.message} ${error.nextStep}`}) : this.fail(error),
      );
  }

  private handleInOverlay(key: string, {pageSize, overlayOverflow}: Viewport): void {
    const {overlay, overlayTop} = this.state;
    const distance = distanceOf(commandOf(key), pageSize);
    if (distance !== undefined) this.set({overlayTop: Math.max(Math.min(overlayTop + distance, overlayOverflow), 0)});
    else if (key === 'y' && overlay?.kind === 'confirm' && this.mayConfirm()) this.write();
    else if (key === 'e' && overlay?.kind === 'confirm' && takesReason(overlay.plan))
      this.set({prompt: {kind: 'reason', text: overlay.request.reason ?? ''}});
    else if (
      ['<escape>', 'n', 'q'].includes(key) ||
      (overlay?.kind !== 'confirm' && ['<enter>', '?', 'd'].includes(key))
    )
      this.set({overlay: undefined});
  }

  mayConfirm(): boolean {
    const {overlay, staleness} = this.state;
    return (
      overlay?.kind === 'confirm' &&
      overlay.isArmed &&
      overlay.plan.refusals.length === 0 &&
      pendingWrites(overlay.plan).length > 0 &&
      !staleness &&
      this.backend.session !== undefined
    );
  }

  private ask(operation: WriteRequest['operation'], noSurge = false): void {
    const {fleet, open, staleness, isWriting} = this.state;
    const ranking = rankingOf(this.state);
    const highlighted = ranking?.items[ranking.index];
    if (staleness) return this.set({message: 'Writing is off while the data is stale.'});
    if (isWriting) return this.set({message: 'Wait for the write under way.'});
    if (!open) return this.set({message: 'Open a group first, with Enter.'});
    const {selected} = open.whatIf;
    const machines = fleet.machines(open.group, selected.size > 0 || !highlighted ? selected : [highlighted.uid]);
    if (machines.length > 0)
      this.confirm(
        {operation, noSurge, reason: this.backend.flags.reason, namespace: open.group.namespace, machines},
        false,
      );
  }

  private confirm(request: WriteRequest, hasChanged: boolean): void {
    const plan = planRequest(
      this.state.fleet.snapshot,
      request,
      this.backend,
      this.forecasterFor(
        this.state,
        request.operation === 'remove' || request.operation === 'replace' ? FRESH_FOR.confirming : Infinity,
      ),
    );
    this.set({
      overlay: {kind: 'confirm', request, plan, hasChanged, isArmed: false},
      overlayTop: 0,
      message: undefined,
    });
  }

  private write(): void {
    const {overlay} = this.state;
    const {session} = this.backend;
    if (overlay?.kind !== 'confirm' || !session) return;
    const {request, plan} = overlay;
    let isWritten = false;
    const onWritten = (): void => {
      if (!isWritten) this.set({isWriting: false});
      isWritten = true;
    };
    this.set({
      ...withWhatIf(this.state, {selected: new Set()}),
      overlay: undefined,
      isWriting: true,
      message: 'Writing...',
    });
    const job = carryOut(
      request,
      plan,
      {...session, namespace: request.namespace, signal: this.stopping.signal},
      this.backend,
      {
        onWritten,
        onStatus: (message) => this.set({message}),
      },
    );
    this.jobs.add(job);
    job
      .then((report) => {
        this.jobs.delete(job);
        onWritten();
        if (report.outcome === 'changed') this.confirm({...request, deletionRefusal: report.deletionRefusal}, true);
        else if (report.outcome === 'done') this.set({message: report.summary});
        else
          this.set({
            overlay: {kind: 'report', title: 'Not done', lines: [report.summary, ...report.details]},
            overlayTop: 0,
            message: undefined,
          });
      })
      .catch((error: unknown) => this.fail(error));
  }
}
