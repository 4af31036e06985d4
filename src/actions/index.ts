export {changeMarks} from './mark.js';
export {removeMachines} from './remove.js';
