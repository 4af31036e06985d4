/** Runs a template as Go would, or throws. */

import type {JsonObject} from '../util/json.js';
import {callFunction, functionNamed} from './functions.js';
import {Allowance, fail, unsupported} from './limits.js';
import type {Pipeline, Template, TemplateNode, Term} from './parse.js';
import {joined, textOf} from './printing.js';
import {Semver} from './semver.js';
import {entryOf, Int64, integerOf, isList, isMap, isTrue, lent, sortedEntries} from './values.js';

type Jump = 'break' | 'continue' | undefined;

function fieldOf(holder: unknown, name: string): unknown {
  if (holder === undefined) return undefined;
  if (isMap(holder)) return entryOf(holder, name);
  if (!(holder instanceof Semver)) return fail('reads a field of a value that has none');
  const [Major, Minor, Patch] = holder.numbers.map((part) => new Int64(BigInt(part)));
  const methods = {
    Major,
    Minor,
    Patch,
    Prerelease: holder.prerelease,
    Metadata: holder.metadata,
    Original: holder.original,
    String: holder.text,
  };
  return entryOf(methods, name) ?? unsupported('a method of a version');
}

class Run {
  readonly output: string[] = [];
  private readonly variables: {name: string; value: unknown}[];

  constructor(
    data: JsonObject,
    private readonly allowance: Allowance,
  ) {
    this.variables = [{name: '$', value: data}];
  }

  list(template: Template, dot: unknown): Jump {
    for (const node of template) {
      const jump = this.node(node, dot);
      if (jump) return jump;
    }
    return undefined;
  }

  private node(node: TemplateNode, dot: unknown): Jump {
    this.allowance.spend();
    if (typeof node === 'string') return this.write(node);
    if (!('pipeline' in node)) return node.type;
    const scope = this.variables.length;
    const value = this.pipeline(node.pipeline, dot);
    if (node.type === 'action')
      return node.pipeline.variables.length > 0
        ? undefined
        : this.write(value === undefined ? '<no value>' : textOf(value, this.allowance));
    const entries = node.type === 'range' ? this.entriesOf(value) : [];
    const isTaken = isTrue(value, this.allowance);
    const jump = !isTaken
      ? this.list(node.otherwise, dot)
      : node.type === 'range'
        ? this.loop(node.pipeline, node.body, entries)
        : this.list(node.body, node.type === 'with' ? value : dot);
    this.variables.length = scope;
    return jump && node.type === 'range' ? unsupported('a jump out of the else of a range') : jump;
  }

  private entriesOf(value: unknown): Iterable<readonly [number | string, unknown]> {
    if (isMap(value)) return sortedEntries(value, this.allowance);
    if (integerOf(value) !== undefined) unsupported('a range over a number');
    const items = isList(value) ? value : value === undefined ? [] : fail('ranges over a value that is no list or map');
    return lent(items).entries();
  }

  private loop(
    {variables, assigns}: Pipeline,
    body: Template,
    entries: Iterable<readonly [number | string, unknown]>,
  ): undefined {
    if (assigns) unsupported('a range that assigns');
    const scope = this.variables.length;
    for (const [place, item] of entries) {
      this.allowance.spend();
      const key = typeof place === 'number' ? BigInt(place) : place;
      this.variables.length = scope - variables.length;
      this.variables.push(
        ...variables.map((name, index) => ({name, value: index < variables.length - 1 ? key : item})),
      );
      if (this.list(body, item) === 'break') break;
    }
  }

  private pipeline({commands, variables, assigns}: Pipeline, dot: unknown): unknown {
    const [value] = commands.reduce<unknown[]>((piped, terms) => [this.command(terms, piped, dot) ?? undefined], []);
    for (const name of variables) {
      if (assigns) this.variable(name).value = value;
      else this.variables.push({name, value});
    }
    return value;
  }

  /** `piped` holds the value of the command before, if there is one. */
  private command([first, ...terms]: readonly Term[], piped: readonly unknown[], dot: unknown): unknown {
    this.allowance.spend();
    if (first?.type === 'constant') return first.value;
    if (first?.type === 'path') {
      const {from, fields} = first;
      this.allowance.spend(fields.length / 8);
      return fields.reduce(
        fieldOf,
        from === '.' ? dot : typeof from === 'string' ? this.variable(from).value : this.pipeline(from, dot),
      );
    }
    const name = first?.name ?? '';
    if (name === 'and' || name === 'or') return this.logic(name === 'or', terms, piped, dot);
    const callee = functionNamed(name) ?? unsupported(`the function ${name}`);
    if (
      terms.some(
        (term, index) =>
          callee.parameters[index] === 'int' && term.type === 'constant' && typeof term.value === 'number',
      )
    )
      unsupported('a float for an integer');
    return callFunction(callee, [...terms.map((term) => this.command([term], [], dot)), ...piped], this.allowance);
  }

  private logic(stopsAt: boolean, terms: readonly Term[], piped: readonly unknown[], dot: unknown): unknown {
    if (terms.length + piped.length === 0) fail('gives a function too many or too few values');
    let value: unknown;
    for (const term of terms) {
      value = this.command([term], [], dot);
      if (isTrue(value, this.allowance) === stopsAt) return value;
    }
    return piped.length > 0 ? piped[0] : value;
  }

  private variable(name: string): {value: unknown} {
    this.allowance.spend(this.variables.length / 32);
    return this.variables.findLast((one) => one.name === name) ?? fail('uses a variable that it does not declare');
  }

  private write(text: string): undefined {
    this.allowance.spendOnText(text.length);
    this.output.push(text);
  }
}

export function evaluate(template: Template, data: JsonObject, allowance: Allowance): string {
  const run = new Run(data, allowance);
  run.list(template, data);
  return joined(run.output, '', allowance);
}
