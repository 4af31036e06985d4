/** The controllers' part in a hold: they report a deletion, and pass a new count on to the MachineSet. */

export const HOLD = 'capi-scaledown/hold';
export const HOLD_HOOK_KEYS = ['pre-drain', 'pre-terminate'].map(
  (stage) => `${stage}.delete.hook.machine.cluster.x-k8s.io/capi-scaledown`,
);

export const hasHoldHook = ({metadata}) => HOLD_HOOK_KEYS.some((key) => key in (metadata.annotations ?? {}));

export const isDeletion = ({method, url}) => method === 'DELETE' && !url.searchParams.has('dryRun');

async function heldAndDeleted(state) {
  return state.api
    ? []
    : (await state.get('machines')).items.filter((one) => one.metadata.deletionTimestamp && hasHoldHook(one));
}

export async function reportDeletions(state) {
  for (const {metadata, status} of await heldAndDeleted(state))
    if (status.phase !== 'Deleting')
      await state.patch(`machines/${metadata.name}/status`, {status: {phase: 'Deleting'}});
}

/** Call it once the count has fallen where it is owned. */
export async function passCountOn(state) {
  const [machine] = await heldAndDeleted(state);
  if (!machine) return;
  const {to: replicas} = JSON.parse(machine.metadata.annotations[HOLD]);
  const set = `machinesets/${machine.metadata.ownerReferences[0].name}`;
  const {ownerReferences = []} = (await state.get(set)).metadata;
  const deployments = (await state.get('machinedeployments')).items
    .filter(({metadata}) => ownerReferences.some(({name}) => name === metadata.name))
    .map(({metadata}) => `machinedeployments/${metadata.name}`);
  for (const holder of [...deployments, set]) {
    const {metadata} = await state.patch(holder, {spec: {replicas}});
    await state.patch(`${holder}/status`, {status: {observedGeneration: metadata.generation}});
  }
}

/** For a gateway: the controllers answer each write at once. */
export async function answerHold(state, request) {
  if (isDeletion(request)) await reportDeletions(state);
  else if (request.method === 'PATCH' && !request.url.pathname.includes('/machines/')) await passCountOn(state);
}

/** As a policy that lets only the controllers delete Machines, so that a removal goes by marks. */
export function denyDeletions({request, reply}) {
  const denial = {kind: 'Status', apiVersion: 'v1', status: 'Failure', code: 403, message: 'denied by policy'};
  return request.method === 'DELETE' && reply(403, denial, {'Content-Type': 'application/json', 'Audit-Id': 'test'});
}
