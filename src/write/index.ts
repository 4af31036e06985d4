/** The commands that write load this on demand. */
export {changeMarks} from './mark/run.js';
export {removeMachines} from './remove/run.js';
export {replaceMachines} from './replace/run.js';
