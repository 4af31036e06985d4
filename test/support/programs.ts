import {describe} from '@jest/globals';

export const programs = JSON.parse(process.env.TEST_PROGRAMS ?? '{}');

export const describeLive = programs.etcd ? describe : describe.skip;
export const describeTerminal = programs.tmux ? describe : describe.skip;
export const describeLiveTerminal = programs.etcd && programs.tmux ? describe : describe.skip;
