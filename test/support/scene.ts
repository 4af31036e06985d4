import {Operator} from './api-server.js';
import {ClusterState} from './cluster-state.js';
import {withGateway} from './gateway.js';
import {answerHold, denyDeletions} from './holds.js';

/**
 * A gateway before which the controllers answer a hold at once, unless a Keeper or the test plays them (`state.isPlayed`).
 * With `byMarks`, the plugin may delete no Machine.
 */
export function beforeControllers(server, state, {intercept, byMarks}, use) {
  const interceptor = (request, tools) =>
    (byMarks && denyDeletions({request, ...tools})) || intercept?.({request, state, ...tools});
  return withGateway(server, interceptor, (gateway) => {
    gateway.afterWrite = (request) => state.isPlayed || answerHold(state, request);
    return use(gateway);
  });
}

/** A fresh namespace with these objects, and an operator who reaches it through a gateway. */
export async function inScene(server, build, {user, ...options} = {}, use) {
  const admin = await server.seed(build('v1beta2'));
  const state = new ClusterState(server, admin);
  return beforeControllers(server, state, options, (gateway) =>
    use({
      operator: new Operator(server, {namespace: admin.namespace, server: gateway.url, user}),
      admin,
      state,
      gateway,
    }),
  );
}

export const isRealWrite = ({method, url}) => method === 'PATCH' && !url.searchParams.has('dryRun');
export const isScale = (request) => isRealWrite(request) && !request.url.pathname.includes('/machines/');
export const isMark = (request) => isRealWrite(request) && !isScale(request);

/** An interceptor that acts on the first request that passes the test. */
export function onFirst(test, act) {
  let hasActed = false;
  return (event) => {
    if (hasActed || !test(event.request)) return undefined;
    hasActed = true;
    return act(event);
  };
}

/** Requests side by side arrive in any order, so one is known by what it asks and how often that was asked before. */
export function labelOf({method, url}, earlier) {
  const what = `${method} ${url.pathname.replace(/namespaces\/[^/]+/, '').replace(/shop\d+/, 'shop')} ${['dryRun', 'watch'].filter((key) => url.searchParams.has(key))}`;
  return `${what} #${earlier.filter((label) => label.startsWith(`${what} #`)).length}`;
}
