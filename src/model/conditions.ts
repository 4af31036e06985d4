export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason: string | undefined;
  /** These two are kept only where a finding quotes them. */
  readonly message: string | undefined;
  readonly since: number | undefined;
}

/** From v1.9 objects carry two lists that can disagree. The release decides which one counts. */
export type ConditionStyle = 'oldStyle' | 'newStyle';
export type ByStyle<Value> = Readonly<Record<ConditionStyle, Value>>;

export interface HasConditions {
  readonly conditions: ByStyle<readonly Condition[]>;
}

export function conditionOf({conditions}: HasConditions, style: ConditionStyle, type: string): Condition | undefined {
  return conditions[style].find((condition) => condition.type === type);
}
