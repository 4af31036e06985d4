import Sequencer from '@jest/test-sequencer';

const isSlow = ({path}) => Number(/(faults|second-run|recordings)\.test\.ts$/.test(path));

/** On a first run jest starts with the largest files, which would leave the slowest ones to run alone at the end. */
export default class SlowestFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => isSlow(b) - isSlow(a));
  }
}
