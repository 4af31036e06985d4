import {useState} from 'react';

/** The first visible row, moved no more than it takes to keep the cursor in view. */
export function useScroll(cursor: number, height: number, count: number): number {
  const [previous, setPrevious] = useState(0);
  const top = Math.max(Math.min(Math.max(previous, cursor - height + 1), cursor, count - height), 0);
  // React's way to derive state from the last render: it renders again before anything is drawn.
  if (top !== previous) setPrevious(top);
  return top;
}
