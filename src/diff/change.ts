/** The manifests of one change, laid over what exists. An edit is worked out only when something asks for it. */

import {controllerNamedBy} from '../controllers/registry.js';
import {CLIENT_SIDE, type Link, type Traced, tracedOf, type Way} from '../model/applying.js';
import type {RawObject} from '../model/decode/decoder.js';
import {LABEL} from '../model/keys.js';
import {CONFIG_MAP, CRD, isSameKind, isTemplateKind, SECRET} from '../model/kinds.js';
import {describeEdited, type Edit, keyOf, type ObjectId, objectIdOf, pruningGuardOf} from '../model/manifest-change.js';
import {CLUSTER, hasLabel, isGroup} from '../model/objects.js';
import {Snapshot} from '../model/snapshot.js';
import {groupBy, remember, uniqueBy} from '../util/collections.js';
import {type Applying, editOf, type MergedEdit} from './edits.js';
import {type AppliedBy, appliersOf} from './holders.js';
import {idOfRaw, Present} from './present.js';
import {type ChangeInput, standsForMachines, type Submission} from './submissions.js';

export class Change {
  private readonly byKind: ReadonlyMap<string, readonly Submission[]>;
  private readonly byName: ReadonlyMap<string, readonly Submission[]>;
  private readonly positions: ReadonlyMap<Submission | undefined, number>;
  private readonly edits = new Map<string, MergedEdit | undefined>();
  /** Those that apply these manifests. */
  private readonly appliers: readonly AppliedBy[];

  constructor(
    readonly snapshot: Snapshot,
    readonly present: Present,
    readonly input: ChangeInput,
    readonly submissions: readonly Submission[],
    /** What the server has answered, which takes the place of a merge. */
    private readonly rehearsed: ReadonlyMap<string, Edit> = new Map(),
  ) {
    this.positions = new Map(submissions.map((one, index) => [one, index]));
    this.byKind = groupBy(submissions, ({kind}) => kind);
    this.byName = groupBy(submissions, ({kind, name}) => `${kind} ${name}`);
    const all = submissions.flatMap((one) => (present.peek(one) && appliersOf(this.traced(one))[0]) ?? []);
    this.appliers = uniqueBy(
      all.filter(({holder}) => !holder.isOftenAlone),
      ({holder}) => holder.title,
    );
  }

  /** What the same applier holds and the manifests lack may have been removed. */
  get presumesRemovals(): boolean {
    return this.input.mayBeWhole && !this.input.previous && this.appliers.length > 0;
  }

  /** The edits that have been asked for so far. */
  get known(): MergedEdit[] {
    return [...new Set(this.edits.values())].filter((edit) => edit !== undefined);
  }

  /** A manifest without a namespace may go to any, unless it was seen to be in this one. */
  matching({kind, apiGroup, namespace, name}: Omit<Link, 'tie'>): Submission[] {
    const isThere = (one: Submission): boolean =>
      [undefined, one.namespace].includes(namespace) ||
      (one.isPlacedByDefault && !standsForMachines(one) && !isTemplateKind(one));
    const candidates = name === undefined ? this.byKind.get(kind) : this.byName.get(`${kind} ${name}`);
    return (candidates ?? []).filter((one) => (apiGroup ?? one.apiGroup) === one.apiGroup && isThere(one));
  }

  submissionOf(id: ObjectId): Submission | undefined {
    const candidates = this.matching(id);
    return candidates.find(({namespace}) => namespace === id.namespace) ?? candidates[0];
  }

  editOf(id: ObjectId): MergedEdit | undefined {
    const submission = this.submissionOf(id);
    const key = keyOf(submission ?? id);
    return remember(
      this.edits,
      key,
      () => this.rehearsed.get(key) ?? (submission ? this.merged(submission) : this.presumedRemoval(id)),
    );
  }

  /** As it is now. Where that was not read, the old manifest is the best witness. */
  before(id: ObjectId, version?: string): RawObject | undefined {
    const submission = this.submissionOf(id);
    const {previous} = submission ?? {};
    // No Secret is ever read, and the old manifest says all there is to a ConfigMap.
    const isWorthReading = !isSameKind(id, SECRET) && !(previous && isSameKind(id, CONFIG_MAP));
    const live = isWorthReading ? this.present.get(id, submission?.version ?? version) : this.present.peek(id);
    if (live && !isSameKind(id, SECRET)) return live;
    return controllerNamedBy(id) && this.snapshot.origin.isLive ? undefined : previous;
  }

  comesFirst(first: ObjectId, second: ObjectId): boolean {
    const [a = NaN, b = NaN] = [first, second].map((id) => this.positions.get(this.submissionOf(id)));
    return a < b && appliersOf(this.traced(second))[0]?.holder.keepsOrder === true;
  }

  statesOf(id: ObjectId, version?: string): Pick<Edit, 'before' | 'after'> {
    const before = this.before(id, version);
    return this.submissionOf(id) ? (this.editOf(id) ?? {before, after: before}) : {before, after: before};
  }

  traced(id: ObjectId): Traced {
    const raw = this.present.peek(id);
    const decoded = raw ? undefined : this.snapshot.get(id, id.namespace, id.name);
    if (!decoded) return tracedOf(id, raw ?? this.submissionOf(id)?.previous);
    const {labels, annotations} = decoded;
    const {objectManagers: managers = []} = isGroup(decoded) ? decoded.provenance : {};
    return {
      ...objectIdOf(id, id),
      labels,
      annotations,
      managers,
      hasOwners: decoded.owners.length > 0,
      hasLastApplied: managers.some(({name}) => name === CLIENT_SIDE.manager),
    };
  }

  /** The objects that a link leads to. */
  targetsOf(link: Link): ObjectId[] {
    const {kind, apiGroup, namespace, name} = link;
    const own =
      apiGroup !== undefined && namespace !== undefined && name !== undefined
        ? [{apiGroup, kind, namespace, name}]
        : [];
    const elsewhere =
      own.length === 0 && name !== undefined ? this.present.namesakes({...link, name}).map(idOfRaw) : [];
    const found = [
      ...this.matching(link),
      ...elsewhere.filter((one) => [undefined, one.namespace].includes(namespace)),
    ];
    return found.length > 0 ? uniqueBy(found, keyOf) : own;
  }

  private merged(submission: Submission): MergedEdit {
    const live = this.before(submission);
    return editOf(submission, live, this.present.isUnseen(submission), this.applying(submission));
  }

  private applying(submission: Submission): Applying {
    const object = this.traced(submission);
    const wanted = tracedOf(submission, submission.manifest);
    const isSeen = this.present.peek(submission) !== undefined;
    const [own] = appliersOf({...object, annotations: {...wanted.annotations, ...object.annotations}});
    // An object that is new to Git still has the traces of whoever made it by hand.
    const isAdopted = !own || own.holder.links.length === 0;
    const others =
      isSeen && isAdopted && !submission.previous ? this.appliers.filter(({holder}) => holder.links.length > 0) : [];
    const waysOf = (one: AppliedBy): readonly Way[] =>
      one.rules.waysOf(object, wanted, this.settingsOf(one, submission).after);
    const ways = uniqueBy(
      [...(own ? waysOf(own) : [CLIENT_SIDE]), ...others.flatMap(waysOf)],
      ({merge, manager}) => merge + manager,
    );

    const settings = own ? this.settingsOf(own, submission) : {before: undefined, after: undefined};
    const guard = pruningGuardOf(object);
    const {keeps, alters, substitute} = own?.rules ?? {};
    const fill = (manifest: RawObject, side: 'before' | 'after'): RawObject =>
      ((settings[side] && substitute?.(manifest, settings[side], (id) => this.sideOf(id, side))) ??
        manifest) as RawObject;
    return {
      title: own?.holder.title,
      ways: this.input.way ? [this.input.way] : ways,
      alteration: settings.after && alters?.(submission, settings.after),
      keeping: keeps?.(settings.after, object) ?? (guard ? {cause: `${guard} may keep it`, isSure: false} : undefined),
      fill: substitute && fill,
    };
  }

  /** An applier can apply its own object, so this never asks for an edit. */
  private sideOf(id: ObjectId, side: 'before' | 'after'): RawObject | undefined {
    return (side === 'after' ? this.submissionOf(id)?.manifest : undefined) ?? this.before(id);
  }

  private settingsOf({holder}: AppliedBy, object: ObjectId): Pick<Edit, 'before' | 'after'> {
    const [id, another] = holder.links.filter(({name}) => name).flatMap((link) => this.targetsOf(link));
    const isOne = id && !another && keyOf(id) !== keyOf(object);
    return {before: isOne ? this.sideOf(id, 'before') : undefined, after: isOne ? this.sideOf(id, 'after') : undefined};
  }

  private presumedRemoval(id: ObjectId): Edit | undefined {
    if (!this.presumesRemovals || isSameKind(id, SECRET) || isSameKind(id, CRD)) return undefined;
    const before = this.present.get(id);
    const object = this.traced(id);
    const [applier] = appliersOf(object);
    // A topology copies labels and annotations from its Cluster's manifest.
    const isCopy = hasLabel(object, LABEL.topologyOwned) && !isSameKind(id, CLUSTER);
    if (isCopy || !this.appliers.some(({holder}) => holder.title === applier?.holder.title)) return undefined;
    const submission = {
      ...objectIdOf(id, id),
      version: '',
      file: '',
      manifest: undefined,
      previous: undefined,
      isPlacedByDefault: false,
    };
    const {keeping, title = ''} = this.applying(submission);
    return {
      ...submission,
      before: before ?? {},
      after: undefined,
      isUnseen: false,
      differences: [],
      whyRemoved: `${title} holds ${describeEdited(id)} and the manifests lack it`,
      keeping: keeping?.isSure
        ? keeping
        : {cause: 'they may be only a part (use --since, or say so with --prune=false)', isSure: false},
    };
  }
}
