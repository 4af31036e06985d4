import {afterAll} from '@jest/globals';
import {removeScratchFolders} from './sandbox.js';

afterAll(removeScratchFolders);
