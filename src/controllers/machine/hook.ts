/** A deletion hook, of either API. */

export interface Hook {
  readonly name: string;
  readonly owner: string | undefined;
}
