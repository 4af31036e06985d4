export {changeMarks} from './mark.js';
