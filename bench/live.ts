import {setTimeout as sleep} from 'node:timers/promises';
import {ApiServer, Operator} from '../test/support/api-server.js';
import {asList, controllerDeployment, merge} from '../test/support/builders.js';
import {addCommand, loadClass, Topology} from '../test/support/classes.js';
import {findOrInstall} from '../test/support/find-programs.js';
import {withGateway} from '../test/support/gateway.js';
import {clusterOf, healthChecksOf, MACHINES_PER_GROUP} from './fleet.js';
import {alternate, measure, report, reportRatio} from './measure.js';

const GET = 'get machines';
const ONE_GROUP = 'explain md/c0-md0';

export async function startServer() {
  const server = await new ApiServer(findOrInstall('kubernetes')).start();
  await server.newNamespace('capi-system');
  await server.create(controllerDeployment('cluster-api-controller:v1.13.4'));
  return server;
}

/** Clusters of 40 Machines, each in a namespace of its own unless one is given. */
export async function addClusters(server, from, to, namespace?) {
  for (let index = from; index < to; index++) await server.load(clusterOf(`c${index}`), namespace ?? `c${index}`);
}

const each = (builds, run) =>
  Object.fromEntries(Object.entries(builds).map(([name, program]) => [name, () => run(program)]));

export async function oneGroup(server, builds) {
  await server.load(clusterOf('c0', 1), 'alone');
  const operator = new Operator(server, {namespace: 'alone'});
  const {kubectl} = server.programs;
  const throughKubectl = Object.entries(builds).map(([name, plugin]) => {
    const user = new Operator(server, {namespace: 'alone', plugin});
    return [`${name} through kubectl`, () => measure(user, kubectl, `capi-scaledown ${ONE_GROUP}`)];
  });
  const contenders = {
    kubectl: () => measure(operator, kubectl, GET),
    ...each(builds, (program) => measure(operator, program, ONE_GROUP)),
    ...Object.fromEntries(throughKubectl),
  };
  await alternate(2, contenders);
  const results = await alternate(21, contenders);
  for (const name of Object.keys(contenders).slice(1))
    reportRatio(`One group, ${name}: wall time against kubectl's`, results, name, 'kubectl');

  // A request is one trip deeper than the deepest that had been answered when it was sent.
  let answered = 0;
  const delay = async (_, {send, relay}) => {
    const depth = answered + 1;
    const [answer] = await Promise.all([send(), sleep(100)]);
    answered = Math.max(answered, depth);
    return relay(answer);
  };
  await withGateway(server, delay, async (gateway) => {
    await measure(new Operator(server, {namespace: 'alone', server: gateway.url}), builds.executable, ONE_GROUP);
    report(
      'One group with 100 ms added per request: round trips in sequence',
      answered,
      `${gateway.requests.length} requests`,
    );
  });
}

export async function fleet(server, builds, includesLargest) {
  const operator = new Operator(server, {namespace: 'alone'});
  const run = (program, words) => measure(operator, program, words);
  const oneGroupIn = (namespace) => () => run(builds.executable, `${ONE_GROUP} -n ${namespace}`);
  const single = (namespace, rounds = 11) =>
    alternate(rounds, {
      one: oneGroupIn(namespace),
      kubectl: () => run(server.programs.kubectl, `${GET} -n ${namespace} -l cluster.x-k8s.io/deployment-name=c0-md0`),
    });
  await server.load(clusterOf('c0', 1), 'alone');
  const alone = await single('alone');
  const compare = (work, results) => {
    const [among, byItself] = [results.of('one', 'wall'), alone.of('one', 'wall')];
    report(
      work,
      `${(among / byItself).toFixed(2)}x`,
      `${among.toFixed(3)} s against ${byItself.toFixed(3)} s; kubectl with the same selector takes ${results.of('kubectl', 'wall').toFixed(3)} s`,
    );
  };

  await addClusters(server, 0, 250);
  const overview = each(builds, (program) => run(program, 'explain -A'));
  const tenThousand = await alternate(7, {kubectl: () => run(server.programs.kubectl, `${GET} -A`), ...overview});
  for (const name of Object.keys(builds)) {
    reportRatio(`Overview of 10,000 Machines, ${name}: CPU against kubectl's`, tenThousand, name, 'kubectl', 'cpu');
    report(
      `Its peak memory, ${name}`,
      `${tenThousand.of(name, 'memory').toFixed(0)} MiB`,
      `at most ${tenThousand.most(name, 'memory').toFixed(0)} MiB; kubectl: ${tenThousand.of('kubectl', 'memory').toFixed(0)} MiB`,
    );
  }
  compare('One group in that fleet against the same group alone', await single('c0'));
  await hundredChanges(operator, builds);
  await whatIsComing(server, operator, builds);
  if (!includesLargest) return;

  await addClusters(server, 250, 1250);
  // The server's caches are still taking in the load.
  await sleep(20_000);
  const [large, small] = [
    await overview.executable(),
    {wall: tenThousand.of('executable', 'wall'), cpu: tenThousand.of('executable', 'cpu')},
  ];
  report(
    '50,000 Machines against 10,000: wall time',
    `${(large.wall / small.wall).toFixed(2)}x`,
    `${large.wall.toFixed(1)} s against ${small.wall.toFixed(1)} s; CPU ${(large.cpu / small.cpu).toFixed(2)}x, ${large.memory.toFixed(0)} MiB`,
  );
}

async function whatIsComing(server, operator, builds) {
  for (let index = 0; index < 250; index++) await server.load(healthChecksOf(`c${index}`), `c${index}`);
  for (const [name, program] of Object.entries(builds)) {
    const results = await alternate(3, {
      upcoming: () => measure(operator, program, 'upcoming -A'),
      explain: () => measure(operator, program, 'explain -A'),
    });
    const work = `upcoming -A in that fleet, with a health check for each group, ${name}: CPU against explain -A`;
    reportRatio(work, results, 'upcoming', 'explain', 'cpu');
  }
}

async function hundredChanges(operator, builds) {
  const manifests = Array.from({length: 100}, (_, index) => ({
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachineDeployment',
    metadata: {name: `c${index}-md0`, namespace: `c${index}`},
    spec: {replicas: MACHINES_PER_GROUP - 1},
  }));
  const change = operator.write('change.json', asList(manifests));
  for (const [name, program] of Object.entries(builds)) {
    const results = await alternate(3, {
      diff: () => measure(operator, program, `diff -f ${change}`),
      explain: () => measure(operator, program, 'explain -A'),
    });
    reportRatio(`diff of 100 groups in that fleet, ${name}: CPU against explain -A`, results, 'diff', 'explain', 'cpu');
  }
}

/** kubectl is slow to decode managedFields, so a fleet without them is the harder comparison. */
export async function leanFleet(server, builds) {
  for (let index = 0; index < 250; index++) {
    const objects = clusterOf(`c${index}`).map((one) => merge(one, {metadata: {managedFields: undefined}}));
    await server.load(objects, `c${index}`);
  }
  const operator = new Operator(server);
  const results = await alternate(5, {
    kubectl: () => measure(operator, server.programs.kubectl, `${GET} -A`),
    ...each(builds, (program) => measure(operator, program, 'explain -A')),
  });
  for (const name of Object.keys(builds))
    reportRatio(
      `Overview of 10,000 Machines without managedFields, ${name}: CPU against kubectl's`,
      results,
      name,
      'kubectl',
      'cpu',
    );
}

export async function sharedNamespace(server, builds) {
  await addClusters(server, 0, 250, 'shared');
  const operator = new Operator(server, {namespace: 'shared'});
  const results = await alternate(5, {
    kubectl: () => measure(operator, server.programs.kubectl, `${GET} -l cluster.x-k8s.io/deployment-name=c0-md0`),
    executable: () => measure(operator, builds.executable, ONE_GROUP),
  });
  reportRatio(
    'One group among 10,000 Machines in its namespace: wall time against kubectl with its selector',
    results,
    'executable',
    'kubectl',
  );
}

/** A recorded Cluster of four groups, a thousand times. The new patch reads its namespace, so no two render alike. */
export async function sharedClass(server, builds) {
  const cape = new Topology();
  await loadClass(server, cape.objects, 1000);
  const operator = new Operator(server);
  const change = operator.write(
    'class.json',
    JSON.stringify(cape.patched(addCommand('join {{ .builtin.cluster.namespace }}'), {names: ['*']})),
  );
  const {diff} = await operator.json(`diff -f ${change}`);
  if (diff.clusterClasses[0].replacesIn !== 1000) throw new Error('The class did not reach every Cluster.');
  for (const [name, program] of Object.entries(builds)) {
    const results = await alternate(3, {
      diff: () => measure(operator, program, `diff -f ${change}`),
      explain: () => measure(operator, program, 'explain -A'),
    });
    reportRatio(
      `diff of a class that 1,000 Clusters use, ${name}: CPU against explain -A`,
      results,
      'diff',
      'explain',
      'cpu',
    );
  }
}
