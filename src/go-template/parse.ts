/** The syntax of Go's `text/template`, without named templates. */

import type {StringMap} from '../util/json.js';
import {describeUnoffered, isOffered} from './function-names.js';
import {checkNesting, OverLimit, unsupported} from './limits.js';
import {type Piece, piecesOf, refuse, type Token} from './tokens.js';

export type Term =
  | {readonly type: 'constant'; readonly value: string | boolean | number | bigint}
  | {readonly type: 'function'; readonly name: string}
  /** `from` is the dot, a variable, or a pipeline in parentheses. */
  | {readonly type: 'path'; readonly from: string | Pipeline; readonly fields: readonly string[]};

export interface Pipeline {
  readonly variables: readonly string[];
  /** It sets variables that exist, in place of declaring them. */
  readonly assigns: boolean;
  readonly commands: readonly (readonly Term[])[];
}

export type TemplateNode =
  | string
  | {readonly type: 'action'; readonly pipeline: Pipeline}
  | {readonly type: 'break' | 'continue'}
  | {
      readonly type: 'if' | 'with' | 'range';
      readonly pipeline: Pipeline;
      readonly body: Template;
      readonly otherwise: Template;
    };

export type Template = readonly TemplateNode[];

const KEYWORDS = /^(if|else|end|with|range|break|continue|define|template|block|nil)$/;
const ESCAPES: StringMap = {a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\\': '\\', '"': '"'};

function stringOf(literal: string): string {
  if (literal.startsWith('`')) return literal.slice(1, -1).replaceAll('\r', '');
  return literal.slice(1, -1).replace(/\\(x[0-7][\da-fA-F]|u(?![dD][89a-fA-F])[\da-fA-F]{4}|.)/g, (_, code: string) => {
    if (code.length > 1) return String.fromCharCode(parseInt(code.slice(1), 16));
    return (
      ESCAPES[code] ??
      (/[xuU0-7]/.test(code) ? unsupported('an escape in a string') : refuse('has a string with an unknown escape'))
    );
  });
}

function numberOf(literal: string): number | bigint {
  if (/^[-+]?(0|[1-9]\d{0,17})$/.test(literal)) return BigInt(literal);
  const isFloat =
    /^[-+]?(0|[1-9]\d*)?(\.\d*)?(e[-+]?\d{1,2})?$/.test(literal) && /[.e]/.test(literal) && literal.length < 30;
  return isFloat ? Number(literal) : unsupported('a number in a rare form');
}

class Parser {
  private at = 0;
  private tokens: readonly Token[] = [];
  private word = 0;
  /** The variables in scope, innermost last. */
  private readonly declared = ['$'];

  constructor(private readonly pieces: readonly Piece[]) {}

  /** Reads up to an `else` or an `end`, and says which it was. */
  list(depth: number, isInRange: boolean): [Template, end: string | undefined] {
    checkNesting(depth);
    const nodes: TemplateNode[] = [];
    for (let piece = this.pieces[this.at++]; piece !== undefined; piece = this.pieces[this.at++]) {
      if (typeof piece === 'string') {
        nodes.push(piece);
        continue;
      }
      [this.tokens, this.word] = [piece, 0];
      const keyword = (['if', 'with', 'range', 'else', 'end', 'break', 'continue'] as const).find((one) =>
        this.takes(one),
      );
      if (keyword === 'else' || keyword === 'end') return [nodes, keyword];
      if (keyword === 'break' || keyword === 'continue') {
        if (!isInRange || piece.length > 1) refuse(`has a stray ${keyword}`);
        nodes.push({type: keyword});
      } else {
        nodes.push(
          keyword
            ? this.block(keyword, depth + 1, isInRange)
            : {type: 'action', pipeline: this.wholePipeline(1, depth)},
        );
      }
    }
    return [nodes, undefined];
  }

  private block(type: 'if' | 'with' | 'range', depth: number, isInRange: boolean): TemplateNode {
    const scope = this.declared.length;
    const pipeline = this.wholePipeline(type === 'range' ? 2 : 1, depth);
    const [body, end] = this.list(depth, isInRange || type === 'range');
    const rest = (): Template => {
      if (end === 'else' && type !== 'range' && this.takes(type)) return [this.block(type, depth + 1, isInRange)];
      if (this.peek()) refuse(`has a stray word after ${end ?? type}`);
      const [nodes, last] = end === 'else' ? this.list(depth, isInRange) : [[], end];
      return last === 'end' && !this.peek() ? nodes : refuse(`has a block of ${type} that does not end`);
    };
    const otherwise = rest();
    this.declared.length = scope;
    return {type, pipeline, body, otherwise};
  }

  private wholePipeline(mostVariables: number, depth: number): Pipeline {
    const pipeline = this.pipeline(mostVariables, depth);
    return this.peek() ? refuse('has an action that does not parse') : pipeline;
  }

  private pipeline(mostVariables: number, depth: number): Pipeline {
    checkNesting(depth);
    const count = this.peek(1)?.text === ',' ? 2 : 1;
    const sign = this.peek(count * 2 - 1)?.text;
    const variables =
      sign === ':=' || sign === '=' ? [0, 2].slice(0, count).map((ahead) => this.peek(ahead)?.text ?? '') : [];
    const isGlued = sign === '=' && !this.peek(count * 2 - 1)?.isAfterSpace;
    if (isGlued || variables.length > mostVariables || variables.some((name) => !name.startsWith('$')))
      refuse('has a declaration that does not parse');
    this.word += variables.length * 2;
    this.declared.push(...variables);
    const commands = [this.command(depth)];
    while (this.takes('|')) {
      const next = this.peek() && this.peek()?.text !== ')' ? this.command(depth) : [];
      commands.push(next[0]?.type === 'function' ? next : unsupported('a pipe into something that is no function'));
    }
    return {variables, assigns: sign === '=', commands};
  }

  private command(depth: number): Term[] {
    const terms: Term[] = [];
    for (let token = this.peek(); token && !['|', ')'].includes(token.text); token = this.peek()) {
      if (terms.length > 0 && !token.isAfterSpace) refuse('has an action that does not parse');
      this.word++;
      terms.push(this.term(token, depth));
    }
    if (terms.length === 0) refuse('has an action without a value');
    return terms.length === 1 || terms[0]?.type === 'function'
      ? terms
      : unsupported('arguments to something that is no function');
  }

  private term({type, text}: Token, depth: number): Term {
    if (type === 'field') return this.path('.', [text.slice(1)]);
    if (type === 'variable')
      return this.declared.includes(text) ? this.path(text, []) : refuse('uses a variable that it does not declare');
    if (text === '.') return {type: 'path', from: '.', fields: []};
    if (text === '(') {
      const inner = this.pipeline(1, depth + 1);
      return this.takes(')') ? this.path(inner, []) : refuse('has a parenthesis that does not close');
    }
    if (type === 'sign') refuse('has an action that does not parse');
    if (type !== 'word') return {type: 'constant', value: type === 'string' ? stringOf(text) : numberOf(text)};
    if (text === 'true' || text === 'false') return {type: 'constant', value: text === 'true'};
    if (KEYWORDS.test(text)) unsupported(`the word ${text} in that place`);
    if (!isOffered(text)) refuse(`uses ${describeUnoffered(text)}, which Cluster API does not offer`);
    return this.isAtField() ? unsupported('a field of a function') : {type: 'function', name: text};
  }

  private path(from: string | Pipeline, fields: string[]): Term {
    for (; this.isAtField(); this.word++) fields.push(this.peek()?.text.slice(1) ?? '');
    return {type: 'path', from, fields};
  }

  private isAtField(): boolean {
    return this.peek()?.type === 'field' && !this.peek()?.isAfterSpace;
  }

  private peek(ahead = 0): Token | undefined {
    return this.tokens[this.word + ahead];
  }

  private takes(text: string): boolean {
    const isThere = this.peek()?.text === text;
    this.word += Number(isThere);
    return isThere;
  }
}

/** Cluster API takes no more than 10,240 characters. */
const MAX_SOURCE = 100_000;

export function parseTemplate(source: string): Template {
  if (source.length > MAX_SOURCE) throw new OverLimit(`is longer than ${MAX_SOURCE} characters, which is the limit`);
  const [template, end] = new Parser(piecesOf(source)).list(0, false);
  return end ? refuse(`has a stray ${end}`) : template;
}
