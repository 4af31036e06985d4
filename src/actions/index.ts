export {changeMarks} from './mark.js';
export {removeMachines} from './remove.js';
export {replaceMachines} from './replace.js';
