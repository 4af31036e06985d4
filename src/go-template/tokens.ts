/** Splits a template into its texts and actions, and each action into words. */

import {TemplateFailure, unsupported} from './limits.js';

export interface Token {
  readonly type: 'field' | 'variable' | 'word' | 'number' | 'string' | 'sign';
  readonly text: string;
  /** A field that follows its operand without a space belongs to it. */
  readonly isAfterSpace: boolean;
}

/** A text, or the words of an action. */
export type Piece = string | readonly Token[];

const TYPES = ['number', 'field', 'variable', 'word', 'string', 'sign'] as const;
const TOKEN = String.raw`([-+]?\.?\d(?:[eEpP][-+]|[\w.])*)|(\.\w+)|(\$\w*)|([a-zA-Z_]\w*)|("[^"\\\n]*(?:\\.[^"\\\n]*){0,5000}"|${'`[^`]*`'})|(:=|[=|(),.])`;

export function refuse(cause: string): never {
  throw new TemplateFailure(cause, true);
}

const isBlank = (character: string | undefined): boolean => character !== undefined && ' \t\r\n'.includes(character);

export function piecesOf(source: string): Piece[] {
  const pieces: Piece[] = [];
  const pattern = new RegExp(TOKEN, 'y');
  let at = 0;
  const skipBlanks = (): boolean => {
    const start = at;
    while (isBlank(source[at])) at++;
    return at > start;
  };
  const closes = (): boolean => {
    const trims = isBlank(source[at - 1]) && source.startsWith('-}}', at);
    if (!trims && !source.startsWith('}}', at)) return false;
    at += trims ? 3 : 2;
    if (trims) skipBlanks();
    return true;
  };
  const skipComment = (): void => {
    const end = source.indexOf('*/', at + 2);
    at = end + 2 + Number(isBlank(source[end + 2]) && source[end + 3] === '-');
    if (end < 0 || !closes()) refuse('has a comment that does not end with its action');
  };
  const action = (): Token[] => {
    const tokens: Token[] = [];
    for (let isAfterSpace = skipBlanks(); !closes(); isAfterSpace = skipBlanks()) {
      pattern.lastIndex = at;
      const match = pattern.exec(source);
      if (!match) {
        if (/[-}]|^$/.test(source.charAt(at))) refuse('has an action that does not parse');
        unsupported('a character in an action');
      }
      const type = TYPES.find((_, index) => match[index + 1] !== undefined) ?? 'sign';
      tokens.push({type, text: match[0], isAfterSpace});
      at = pattern.lastIndex;
    }
    return tokens;
  };

  for (let open = source.indexOf('{{'); open >= 0; open = source.indexOf('{{', at)) {
    const trims = source[open + 2] === '-' && isBlank(source[open + 3]);
    let end = open;
    while (trims && end > at && isBlank(source[end - 1])) end--;
    pieces.push(source.slice(at, end));
    at = open + (trims ? 4 : 2);
    if (source.startsWith('/*', at)) skipComment();
    else pieces.push(action());
  }
  return [...pieces, source.slice(at)].filter((piece) => piece !== '');
}
