import type {MachineApi} from '../../controllers/machine/api.js';
import {machineApis} from '../../controllers/registry.js';
import {isSameKind, kindId, type ObjectType} from '../../model/kinds.js';
import type {ApiObject} from '../../model/objects.js';
import type {Coverage, Reading} from '../../model/reading.js';
import {covers, type Read} from '../../model/reads.js';
import {Snapshot} from '../../model/snapshot.js';
import {UserError} from '../../util/errors.js';
import {servedAmong} from '../../kube/discovery.js';
import {type ApiSource, type Fetched, fetchList} from './source.js';

export class ForbiddenRead extends UserError {}

/** Carries out reads, and keeps what they bring and how complete that is for each kind. */
export class Collector {
  private readonly objects = new Map<string, ApiObject>();
  private readonly coverage = new Map<string, Coverage>();
  private snapshot: Snapshot | undefined;
  readonly asked: {readonly read: Read; readonly answer: Promise<Fetched>}[] = [];

  constructor(
    private readonly source: ApiSource,
    private readonly blank: Reading,
  ) {}

  /** Everything read so far, with no evidence of the release. */
  get known(): Snapshot {
    return (this.snapshot ??= new Snapshot({
      ...this.blank,
      objects: [...this.objects.values()],
      coverage: new Map(this.coverage),
    }));
  }

  /** Side by side, leaving out what an earlier read covers. True if anything was asked. */
  async read(reads: readonly Read[]): Promise<boolean> {
    const count = this.asked.length;
    const wanted = reads.filter(({type, takesAnyKind}) => takesAnyKind || this.source.decoder.typeOf(type));
    await Promise.all(wanted.map((read) => this.settle(read, this.answerTo(read))));
    return this.asked.length > count;
  }

  /** The same question, put to each API that has Machines. One that is forbidden is an error only if no other answers. */
  async inEachApi<Answer>(
    ask: (api: MachineApi) => Promise<Answer>,
    apis: readonly MachineApi[] = machineApis(),
  ): Promise<Answer[]> {
    const served = await servedAmong(
      this.source.discovery,
      apis.map(({type}) => type),
    );
    const results = await Promise.allSettled(apis.filter(({type}) => served.includes(type)).map(ask));
    const answers = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    const failure = results.find(
      (result) => result.status === 'rejected' && (answers.length === 0 || !(result.reason instanceof ForbiddenRead)),
    );
    if (failure?.status === 'rejected') throw failure.reason;
    return answers;
  }

  /** Exactly what the server matches, for a filter that only it can evaluate. */
  async list<Decoded>(read: Read<ObjectType<Decoded>>): Promise<Decoded[]> {
    return ((await this.settle(read, this.ask(read))).list?.items ?? []) as Decoded[];
  }

  /** Drops the objects of this kind, and repeats the reads that brought them. */
  async readAgain(type: ObjectType): Promise<void> {
    const reads = this.asked.map(({read}) => read).filter((read) => isSameKind(read.type, type));
    for (const [key, object] of this.objects) if (object.type === type) this.objects.delete(key);
    await Promise.all(reads.map((read) => this.settle(read, this.ask(read))));
  }

  /** Takes the answer to a read that was carried out elsewhere, as by a watch. */
  adopt(read: Read, coverage: Coverage, objects: readonly ApiObject[]): void {
    this.keep(read, coverage, objects);
    this.asked.push({read, answer: Promise.resolve({coverage})});
  }

  private async answerTo(read: Read): Promise<Fetched> {
    const wider = this.asked.find((earlier) => covers(earlier.read, read));
    if (!wider) return this.ask(read);
    const fetched = await wider.answer;
    if (fetched.coverage.state !== 'unreadable' || read.filter.name === undefined) return fetched;
    // One object may be within reach where their list is not.
    return (
      this.asked.find((earlier) => covers(earlier.read, read) && covers(read, earlier.read))?.answer ?? this.ask(read)
    );
  }

  private ask(read: Read): Promise<Fetched> {
    const answer = fetchList(this.source, read).then((fetched) => {
      this.keep(read, fetched.coverage, fetched.list?.items ?? []);
      return fetched;
    });
    this.asked.push({read, answer});
    return answer;
  }

  private async settle({type, isRequired}: Read, answer: Promise<Fetched>): Promise<Fetched> {
    const fetched = await answer;
    const {coverage} = fetched;
    if (isRequired && coverage.state === 'unreadable')
      throw new ForbiddenRead(`Cannot read the ${type.kind}s: ${coverage.cause}.`, coverage.remedy);
    return fetched;
  }

  private keep({type}: Read, coverage: Coverage, objects: readonly ApiObject[]): void {
    const id = kindId(type);
    for (const object of objects) this.objects.set(`${id}/${object.namespace}/${object.name}`, object);
    // One list that was refused leaves the kind incomplete, whatever the others bring.
    if (this.coverage.get(id)?.state !== 'unreadable') this.coverage.set(id, coverage);
    this.snapshot = undefined;
  }
}
