/** Why objects of a kind are not in the snapshot although they may exist. */
export interface Gap {
  readonly cause: string;
  readonly remedy: string;
}
