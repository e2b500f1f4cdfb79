import { type Fault, fault } from '../../model/events.js';

const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER/;

function explain(code: string, message: string, url: URL): [cause: string, fix: string] {
  if (code === 'ECONNREFUSED')
    return ['the connection was refused', 'Start the agent, or correct the host and port in --target.'];
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return ['the host name was not found', 'Check the host in --target.'];
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return [`its certificate is not for ${url.hostname}`, 'Use the host name that the certificate was issued for.'];
  if (CERTIFICATE.test(code))
    return [
      `its certificate is not trusted (${message})`,
      'For a private certificate, set NODE_EXTRA_CA_CERTS to the PEM file of its authority.',
    ];
  if (code.startsWith('ERR_SSL') || code === 'EPROTO') return ['it does not speak TLS', 'Try http:// in --target.'];
  return [message || code, 'Check --target, and that the agent is up.'];
}

/** A failure before any byte of the request was sent. */
export function unreachable(error: NodeJS.ErrnoException, url: URL, proxy: string | undefined): Fault {
  const [cause, fix] = explain(error.code ?? '', error.message, url);
  return fault('unreachable', `Cannot reach ${url.origin}: ${cause}.`, {
    fix: proxy ? `${fix} ${proxy} is set: check the proxy, or add ${url.hostname} to NO_PROXY.` : fix,
  });
}
