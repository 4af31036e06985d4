import {expect, test} from '@jest/globals';
import {MARK, merge, NOW, settled} from '../support/builders.js';
import {manifestOf} from '../support/changes.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {inScene} from '../support/scene.js';

const NOTE = 'capi-scaledown/replace';

describeLive('the field manager', () => {
  const server = useApiServer();

  /** What Flux's kustomize-controller does: it takes over every manager whose name starts with kubectl, and applies. */
  async function applyAsFlux(state, what, manifest) {
    const path = `${state.path(what)}?fieldManager=kustomize-controller&force=true`;
    const {managedFields} = (await state.get(what)).metadata;
    const isTaken = ({manager}) => manager.startsWith('kubectl') || manager === 'kustomize-controller';
    const taken = managedFields.filter(isTaken);
    const fieldsV1 = taken.reduce((all, entry) => merge(all, entry.fieldsV1), {});
    const own = taken.slice(0, 1).map((entry) => ({
      ...entry,
      manager: 'kustomize-controller',
      operation: 'Apply',
      subresource: undefined,
      fieldsV1,
    }));
    await state.patch(what, {metadata: {managedFields: [...managedFields.filter((one) => !isTaken(one)), ...own]}});
    return server.call('PATCH', path, manifest, {'Content-Type': 'application/apply-patch+yaml'});
  }

  test('keeps a count and a mark that Git leaves out when Flux next applies', () =>
    inScene(server, settled([...'abz']), {byMarks: true}, async ({operator, state}) => {
      expect((await operator.run('remove z --yes --wait=none --drain-check=off')).code).toBe(0);

      const inGit = async (what) =>
        manifestOf(await state.get(what), {metadata: {annotations: undefined}, spec: {replicas: undefined}});
      const group = await applyAsFlux(state, 'machinedeployments/web', await inGit('machinedeployments/web'));
      await applyAsFlux(state, 'machines/z', await inGit('machines/z'));
      expect([group.spec.replicas, await state.marked()]).toEqual([2, ['z']]);
    }));

  test('of version 0.1.0 owns marks and notes that are still read and cleared', () =>
    inScene(server, settled([...'abz']), {}, async ({operator, state}) => {
      const {uid} = (await state.get('machinedeployments/web')).metadata;
      const note = {
        version: 1,
        role: 'batch',
        time: NOW,
        group: uid,
        replicas: 3,
        unready: [],
        readyReplicas: 3,
        names: ['b'],
      };
      for (const [name, annotations] of Object.entries({
        z: {[MARK]: `${NOW} bad disk`},
        b: {[NOTE]: JSON.stringify(note)},
      }))
        await server.call('PATCH', `${state.path(`machines/${name}`)}?fieldManager=kubectl-capi-scaledown`, {
          metadata: {annotations},
        });

      const {stdout} = await operator.run('marks');
      expect(stdout).toMatch(/\bz\b.*kubectl-capi-scaledown.*bad disk/);
      expect(stdout).toMatch(/\bb\b.*replace/);
      expect((await operator.run('unmark b z --yes')).code).toBe(0);
      expect([await state.marked(), await state.noted()]).toEqual([[], []]);
    }));
});
