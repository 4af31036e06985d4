/** Applies a class's inline patches to its templates. Most Clusters give them the same values, so each result is kept. */

import {evaluate} from '../../go-template/evaluate.js';
import {type DataPath, inputsOf} from '../../go-template/inputs.js';
import {Allowance, fail, NotRendered, OverLimit, TemplateFailure, unsupported} from '../../go-template/limits.js';
import {parseTemplate, type Template} from '../../go-template/parse.js';
import {entryOf, isList} from '../../go-template/values.js';
import {valueOfYaml} from '../../go-template/yaml-value.js';
import {inVersion} from '../../model/decode/conversion.js';
import type {RawObject} from '../../model/decode/decoder.js';
import {printableName} from '../../model/field-names.js';
import {describeEdited, keyOf} from '../../model/manifest-change.js';
import {remember} from '../../util/collections.js';
import {canonicalJson, isJsonObject, type JsonObject, textAt, valueAt, without} from '../../util/json.js';
import {type Patch, type Recipe, templatesIn} from './cluster-class.js';
import {pathOfOperation, withWrite, type Write} from './json-patch.js';
import type {TopologyRules} from './rules.js';

/** One template of one entry. */
export interface Slot {
  readonly recipe: Recipe;
  readonly source: JsonObject | undefined;
  readonly data: JsonObject;
  readonly rules: TopologyRules;
}

export interface Rendering {
  readonly type: 'rendered';
  /** In the API version that the class names. */
  readonly template: RawObject;
  readonly writes: readonly Write[];
}

/** `fails`: the controller cannot render it either. `cause` is a clause. */
export type Outcome = Rendering | {readonly type: 'fails' | 'unknown' | 'unread'; readonly cause: string};

export class Renderer {
  private readonly templates = new Map<string, Template | Error>();
  private readonly inputs = new Map<Patch, DataPath[] | undefined>();
  private readonly fingerprints = new Map<unknown, string>();
  private readonly numbers = new Map<string, number>();
  private readonly outcomes = new Map<string, Outcome>();
  /** A recipe that has passed a limit is not tried for each further Cluster. */
  private readonly tooCostly = new Map<string, Outcome>();

  parsed(text: string): Template | Error {
    return remember(this.templates, text, () => {
      try {
        return parseTemplate(text);
      } catch (error) {
        if (error instanceof TemplateFailure || error instanceof NotRendered) return error;
        throw error;
      }
    });
  }

  /** What a patch can read. Undefined if that is not all there is to its result. */
  inputsOf(patch: Patch): DataPath[] | undefined {
    return remember(this.inputs, patch, () => {
      const ofTemplates = templatesIn(patch)
        .map((text) => this.parsed(text))
        .map((one) => (one instanceof Error ? undefined : inputsOf(one)));
      const ofVariables = patch.operations
        .flatMap((one) => textAt(one, 'valueFrom', 'variable') ?? [])
        .map((path) => path.replace(/\[.*/s, '').split('.'));
      return ofTemplates.includes(undefined)
        ? undefined
        : [...ofTemplates.flatMap((paths) => paths ?? []), ...ofVariables];
    });
  }

  /** Two slots with the same key have the same rendering, whether or not it can be worked out here. */
  keyOf({recipe, source, data, rules}: Slot): string | undefined {
    const inputs = recipe.patches.map((patch) => this.inputsOf(patch));
    if (inputs.includes(undefined)) return undefined;
    const values = inputs.flatMap((paths) => (paths ?? []).map((path) => valueRead(data, path)));
    const content = source ? this.fingerprint(source, () => [source.apiVersion, source.spec]) : keyOf(recipe.source);
    return `${this.recipeKey(recipe)} ${content} ${rules.patchesMetadata} ${canonicalJson(values)}`;
  }

  render(slot: Slot, key = this.keyOf(slot)): Outcome {
    const compute = (): Outcome => this.tooCostly.get(this.recipeKey(slot.recipe)) ?? this.rendered(slot);
    return key === undefined ? compute() : remember(this.outcomes, key, compute);
  }

  private recipeKey(recipe: Recipe): string {
    return this.fingerprint(recipe, () => [recipe.source.apiVersion, recipe.source.kind, recipe.patches]);
  }

  private fingerprint(holder: object, content: () => unknown): string {
    return remember(this.fingerprints, holder, () =>
      String(remember(this.numbers, canonicalJson(content()), () => this.numbers.size)),
    );
  }

  private rendered({recipe, source, data, rules}: Slot): Outcome {
    if (!source) return {type: 'unread', cause: `${describeEdited(recipe.source)} does not exist or was not read`};
    const original = inVersion(source as RawObject, recipe.source.apiVersion);
    const allowance = new Allowance();
    const writes: Write[] = [];
    let result: unknown = {spec: original.spec};
    for (const patch of recipe.patches) {
      try {
        if (patch.enabledIf !== undefined && this.valueOfTemplate(patch.enabledIf, data, allowance) !== true) continue;
        for (const operation of patch.operations) {
          const write = this.writeOf(patch, operation, data, allowance);
          result = withWrite(result, write, allowance);
          writes.push(write);
        }
      } catch (error) {
        if (!(error instanceof TemplateFailure || error instanceof NotRendered)) throw error;
        const outcome = {
          type: error instanceof NotRendered ? 'unknown' : 'fails',
          cause: `patch ${printableName(patch.name)} ${error.message}`,
        } as const;
        if (error instanceof OverLimit) this.tooCostly.set(this.recipeKey(recipe), outcome);
        return outcome;
      }
    }
    const kept = ['spec', ...(rules.patchesMetadata ? ['metadata'] : [])].map(
      (key) => [key, valueAt(result, 'spec', 'template', key)] as const,
    );
    const template = {...without(valueAt(original, 'spec', 'template')), ...Object.fromEntries(kept)};
    const {apiVersion, kind} = original;
    return {type: 'rendered', template: {apiVersion, kind, spec: {...without(original.spec), template}}, writes};
  }

  private writeOf({name}: Patch, operation: unknown, data: JsonObject, allowance: Allowance): Write {
    const op =
      ['add', 'replace', 'remove'].find((one) => one === valueAt(operation, 'op')) ??
      fail('has an operation that is not add, replace or remove');
    const [variable, template] = ['variable', 'template'].map((key) => textAt(operation, 'valueFrom', key));
    const valueOf = (): unknown => {
      if (variable !== undefined) return variableAt(data, variable);
      return template === undefined
        ? (valueAt(operation, 'value') ?? fail('has an operation without a value'))
        : this.valueOfTemplate(template, data, allowance);
    };
    const value = op === 'remove' ? undefined : valueOf();
    allowance.spendOnText(JSON.stringify(value ?? null).length);
    return {patch: name, op, path: pathOfOperation(operation), value};
  }

  private valueOfTemplate(text: string, data: JsonObject, allowance: Allowance): unknown {
    const template = this.parsed(text);
    if (template instanceof Error) throw template;
    return valueOfYaml(evaluate(template, data, allowance), allowance);
  }
}

/** A path that ends early, at a value without fields, has read that value. */
export function valueRead(data: JsonObject, path: DataPath): [depth: number, value: unknown] | [] {
  let [depth, value]: [number, unknown] = [0, data];
  for (; depth < path.length && isJsonObject(value); depth++) value = entryOf(value, path[depth] ?? '');
  return value === undefined ? [] : [depth, value];
}

function variableAt(data: JsonObject, path: string): unknown {
  return path.split('.').reduce<unknown>((holder, segment) => {
    const [, key = '', index] =
      /^([^[\]]*)(?:\[(\d+)\])?$/.exec(segment) ?? unsupported('a path to a variable in a rare form');
    const child = isJsonObject(holder)
      ? entryOf(holder, key)
      : isList(holder) && /^\d+$/.test(key)
        ? unsupported('a path to a variable in a rare form')
        : undefined;
    const value = index === undefined ? child : valueAt(child, Number(index));
    return value === undefined ? fail('takes its value from a variable that is not set') : value;
  }, data);
}
