/** The oidc auth provider, with real kubectl as the oracle. */
import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {createServer} from 'node:https';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {expect, test} from '@jest/globals';
import {dump, load} from 'js-yaml';
import {Operator, tokenOf} from '../support/api-server.js';
import {certificate} from '../support/certificates.js';
import {withGateway} from '../support/gateway.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';

const jwt = (exp) =>
  ['{}', JSON.stringify({exp}), 'x'].map((part) => Buffer.from(part).toString('base64url')).join('.');
const [EXPIRED, VALID] = [jwt(1), jwt(4102444800)];

const authority = certificate('provider-ca');
const serving = certificate('provider', {issuer: authority, hosts: ['127.0.0.1']});

/** Honours its refresh token once, and wants the client's secret in the header or in the form. */
async function startProvider(secretIn) {
  const provider = createServer(serving, async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    const answer = (status, body) =>
      response.writeHead(status, {'Content-Type': 'application/json'}).end(JSON.stringify(body));
    if (request.url === '/.well-known/openid-configuration')
      return answer(200, {token_endpoint: `${provider.url}/token`});
    provider.grants.push({...form, authorization: request.headers.authorization});
    const isKnown =
      secretIn === 'form'
        ? form.client_secret === 's3cret/+'
        : request.headers.authorization === `Basic ${btoa('cli:s3cret%2F%2B')}`;
    if (!isKnown || form.refresh_token !== 'first')
      return answer(400, {error: 'invalid_grant', error_description: form.refresh_token});
    return answer(200, {access_token: 'unused', token_type: 'Bearer', id_token: VALID, refresh_token: 'second'});
  });
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(provider, {url: `https://127.0.0.1:${provider.address().port}`, grants: []});
}

describeLive('an OIDC login', () => {
  const server = useApiServer();
  const acceptValid = ({headers}) =>
    void (headers.authorization =
      headers.authorization === `Bearer ${VALID}` ? `Bearer ${tokenOf('admin')}` : 'Bearer wrong');

  async function observe(words, settings, secretIn) {
    const provider = await startProvider(secretIn);
    const config = {
      'idp-issuer-url': provider.url,
      'idp-certificate-authority-data': btoa(authority.cert),
      'client-id': 'cli',
      'client-secret': 's3cret/+',
      'id-token': EXPIRED,
      'refresh-token': 'first',
      ...settings,
    };
    return withGateway(server, acceptValid, async (gateway) => {
      const operator = new Operator(server);
      const kubeconfig = server.kubeconfig({
        server: gateway.url,
        credentials: {'auth-provider': {name: 'oidc', config}},
      });
      operator.write('.kube/config', `# mine\n${dump(kubeconfig)}`);
      const {code, stderr} = await operator.kubectl(words);
      const file = readFileSync(join(operator.home, '.kube/config'), 'utf8');
      const {'id-token': id, 'refresh-token': refresh} = load(file).users[0].user['auth-provider'].config;
      return {outcome: {code, id, refresh, grants: provider.grants.slice(0, 2)}, stderr, file};
    }).finally(() => provider.close());
  }

  test.each([
    ['that is still valid', {'id-token': VALID}, 'header', 0],
    ['that has expired', {}, 'header', 0],
    ['at a provider that wants the secret in the form', {}, 'form', 0],
    ['whose refresh token was revoked', {'refresh-token': 's3cret-and-revoked'}, 'header', 1],
    ['at a provider that is not trusted', {'idp-certificate-authority-data': btoa(server.authority.cert)}, 'header', 1],
  ])('%s', async (_, settings, secretIn, code) => {
    const expected = await observe('get --raw /version', settings, secretIn);
    expect(expected.outcome.code).toBe(code);
    const {outcome, stderr, file} = await observe('capi-scaledown explain', settings, secretIn);
    expect(outcome).toEqual(expected.outcome);
    expect([stderr.includes('s3cret'), file.startsWith('# mine')]).toEqual([false, true]);
  });
});
