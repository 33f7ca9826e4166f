import { h } from './dom.js';
import { language, t } from './language.js';
import { askForLogin, setToken, token } from './session.js';

/** The API's address, with whatever prefix a proxy has put before it. */
export const root = new URL('..', import.meta.url);

// The server answers a write within 1.5 s, and a report within 25 s.
const writeTimeout = 5_000;
const readTimeout = 30_000;
const transferTimeout = 600_000;
const persistFor = 30_000;

/** An answer of no, or the lack of an answer. Its message is for people. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {string} [field] The input at fault.
   * @param {unknown} [data]
   */
  constructor(code, message, field, data) {
    super(message);
    this.code = code;
    this.field = field;
    this.data = data;
  }

  /** Whether the request may have taken effect, or may work if sent again. */
  get uncertain() {
    return ['no_answer', 'order_pending', 'busy', 'internal'].includes(this.code);
  }
}

/**
 * Narrows what was caught. Anything else is a bug, and is thrown on.
 * @param {unknown} error
 */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/** @typedef {Record<string, string | number | undefined>} Query */
/** @typedef {{query?: Query, body?: object, key?: string, timeout?: number}} Options */

/**
 * Writes "?a=1", leaving out what is empty.
 * @param {Query} query
 */
export function queryString(query) {
  const pairs = Object.entries(query).filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
  return pairs.length ? `?${new URLSearchParams(pairs)}` : '';
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} options
 * @returns {Promise<any>} The envelope of a success, or a file as a Blob.
 */
async function request(method, path, { query = {}, body, key, timeout = method === 'GET' ? readTimeout : writeTimeout }) {
  const login = token();
  const headers = new Headers({ 'Accept-Language': language });
  if (login) headers.set('Authorization', login);
  if (key) headers.set('Idempotency-Key', key);
  if (body && !(body instanceof FormData)) headers.set('Content-Type', 'application/json');
  const response = await fetch(new URL(path + queryString(query), root), {
    method, headers, body: body instanceof FormData ? body : JSON.stringify(body), signal: AbortSignal.timeout(timeout),
  }).catch(() => noAnswer(method));
  const isFile = response.ok && /^(image\/|text\/csv)/.test(response.headers.get('Content-Type') ?? '');
  const reply = await (isFile ? response.blob() : response.json()).catch(() => noAnswer(method, response.status));
  if (isFile || reply.success) return reply;
  if (response.status === 401 && login === token()) {
    setToken('');
    askForLogin(login !== '');
  }
  throw new Refusal(reply.code, reply.errorMsg, reply.field, reply.data);
}

/**
 * Explains a network error, or a proxy's own reply.
 * @param {string} method
 * @param {number} [status]
 * @returns {never}
 */
function noAnswer(method, status) {
  if (status === 413) throw new Refusal('too_large', t('文件太大', 'The file is too large'));
  throw new Refusal('no_answer', method === 'GET'
    ? t('服务器没有响应，请检查网络后重试', 'The server did not answer. Check the connection and try again.')
    : t('服务器没有响应。操作可能已生效，请确认后再重试', 'The server did not answer. This may have taken effect, so check before trying again.'));
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<any>}
 */
export const get = async (path, query) => (await request('GET', path, { query })).data;

/**
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<{data: any[], total: number}>}
 */
export const getPage = (path, query) => request('GET', path, { query });

/**
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<Blob>}
 */
export const getFile = (path, query) => request('GET', path, { query, timeout: transferTimeout });

/**
 * @param {'POST' | 'PUT' | 'PATCH' | 'DELETE'} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export const send = async (method, path, body) =>
  (await request(method, path, { body, timeout: body instanceof FormData ? transferTimeout : readTimeout })).data;

/**
 * The Idempotency-Key of each request that may have taken effect, so that trying again by hand reuses it too.
 * @type {Map<string, string>}
 */
const unsettled = new Map();

/**
 * @param {string} path
 * @param {object} [body]
 */
const attemptOf = (path, body) => path + JSON.stringify(body);

/**
 * Whether postOnce would repeat an earlier try whose outcome is not known.
 * @param {string} path
 * @param {object} body
 */
export const isUnsettled = (path, body) => unsettled.has(attemptOf(path, body));

/**
 * Ends an earlier try whose outcome has been seen in another way. Its key would replay a stale success.
 * @param {string} path
 * @param {object} body
 */
export const settle = (path, body) => unsettled.delete(attemptOf(path, body));

/**
 * Posts until the outcome is known, under one Idempotency-Key, so that it takes effect at most once.
 * @param {string} path
 * @param {object} [body]
 * @param {() => void} [onRetry]
 * @returns {Promise<any>}
 */
export async function postOnce(path, body, onRetry) {
  const attempt = attemptOf(path, body);
  // crypto.randomUUID is missing on plain-HTTP origins.
  const key = unsettled.get(attempt) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
  const giveUp = performance.now() + persistFor;
  for (let wait = 400; performance.now() < giveUp; wait = Math.min(2 * wait, 3000)) {
    try {
      const { data } = await request('POST', path, { body, key });
      unsettled.delete(attempt);
      return data;
    } catch (error) {
      if (!asRefusal(error).uncertain) throw error;
    }
    unsettled.set(attempt, key);
    onRetry?.();
    // The jitter keeps a crowd from coming back all at once.
    await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random())));
  }
  throw new Refusal('no_answer', t('暂时无法确认结果。请在本页再试一次，不会重复生效。',
    'The outcome is not known yet. Try again on this page: it will not count twice.'));
}

/**
 * Saves a list as CSV. A plain link would not carry the login.
 * @param {string} path
 * @param {Query} query
 * @param {string} name
 */
export async function downloadCSV(path, query, name) {
  const href = URL.createObjectURL(await getFile(path, { ...query, format: 'csv' }));
  h('a', { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Stops a view that needs a login, if there is none. */
export function needLogin() {
  if (token()) return;
  askForLogin();
  throw new Refusal('unauthorized', t('请先登录', 'Please log in'));
}
