import {generateKeyPairSync, randomBytes} from 'node:crypto';
import {isIP} from 'node:net';
import forge from 'node-forge';

function newKey() {
  const encoding = {
    privateKeyEncoding: {type: 'pkcs1', format: 'pem'},
    publicKeyEncoding: {type: 'spki', format: 'pem'},
  };
  return generateKeyPairSync('rsa', {modulusLength: 2048, ...encoding});
}

/** Self-signed without an issuer. */
export function certificate(commonName, {issuer, hosts = [], group, isAuthority = !issuer} = {}) {
  const {publicKey, privateKey} = newKey();
  const subject = [
    {name: 'commonName', value: commonName},
    ...(group ? [{name: 'organizationName', value: group}] : []),
  ];
  const cert = forge.pki.createCertificate();
  cert.publicKey = forge.pki.publicKeyFromPem(publicKey);
  cert.serialNumber = `01${randomBytes(8).toString('hex')}`;
  cert.validity = {notBefore: new Date(Date.now() - 86_400_000), notAfter: new Date(Date.now() + 86_400_000)};
  cert.setSubject(subject);
  cert.setIssuer(issuer?.subject ?? subject);
  const altNames = hosts.map((host) => (isIP(host) ? {type: 7, ip: host} : {type: 2, value: host}));
  cert.setExtensions([
    {name: 'basicConstraints', cA: isAuthority},
    ...(hosts.length > 0 ? [{name: 'subjectAltName', altNames}] : []),
  ]);
  cert.sign(forge.pki.privateKeyFromPem(issuer?.key ?? privateKey), forge.md.sha256.create());
  return {cert: forge.pki.certificateToPem(cert), key: privateKey, subject};
}
