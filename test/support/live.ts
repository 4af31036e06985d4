import {afterAll, beforeAll} from '@jest/globals';
import {ApiServer} from './api-server.js';
import {programs} from './programs.js';

/** An API server for the enclosing `describe`, serving these versions of Cluster API. */
export function useApiServer(versions?) {
  const server = new ApiServer(programs);
  // Go then collects garbage less often, which saves much of a short-lived server's CPU time.
  server.files.env.GOGC = '400';
  beforeAll(() => server.start(versions));
  afterAll(() => server.stop());
  return server;
}
