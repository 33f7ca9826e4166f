import { h } from './dom.js';
import { language, t } from './language.js';
import { askForLogin, setToken, token } from './session.js';

/** The API's address, with whatever prefix a proxy has put before it. */
export const root = new URL('..', import.meta.url);

// The server answers most requests within 1.5 s, and a report within 25 s.
export const quickTimeout = 5_000;
const slowTimeout = 30_000;
const transferTimeout = 600_000;
const maxPictureMiB = 10;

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

  /** Whether something else tells the person: the login form, the list of attempts, or their own "Go back". */
  get toldElsewhere() {
    return ['unauthorized', 'unsettled', 'declined'].includes(this.code);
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
/**
 * @typedef {object} Options
 * @property {Query} [query]
 * @property {object} [body]
 * @property {string} [key] An Idempotency-Key.
 * @property {number} [timeout]
 * @property {RegExp} [fileTypes] The content types that are a file, and no envelope.
 * @property {string} [login] A token to send in place of the stored one. If it is refused, nobody is asked to log in.
 */

/**
 * Writes "?a=1", leaving out what is empty.
 * @param {Query} query
 */
export function queryString(query) {
  const pairs = Object.entries(query).map(([name, value]) => [name, String(value ?? '')]).filter(([, value]) => value);
  return pairs.length ? `?${new URLSearchParams(pairs)}` : '';
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} options
 * @returns {Promise<any>} The envelope of a success, or a file as a Blob.
 */
export async function request(method, path, { query = {}, body, key, timeout = slowTimeout, fileTypes = /^(image\/|text\/csv)/, login }) {
  const sent = login ?? token();
  const headers = new Headers({ 'Accept-Language': language });
  if (sent) headers.set('Authorization', sent);
  if (key) headers.set('Idempotency-Key', key);
  if (body && !(body instanceof FormData)) headers.set('Content-Type', 'application/json');
  const reply = await exchange(new URL(path + queryString(query), root), timeout, fileTypes,
    { method, headers, body: body instanceof FormData ? body : JSON.stringify(body) });
  if (reply instanceof Blob || reply.success) return reply;
  if (reply.code === 'unauthorized' && sent === token()) {
    setToken('');
    if (login === undefined) askForLogin(sent !== '');
  }
  throw new Refusal(reply.code, reply.errorMsg, reply.field, reply.data);
}

/**
 * Returns voucherd's own reply. Whatever a proxy says in its place, JSON or not, tells nothing of what happened.
 * @param {URL} address
 * @param {number} timeout
 * @param {RegExp} fileTypes
 * @param {RequestInit} init
 */
async function exchange(address, timeout, fileTypes, init) {
  const patience = new AbortController(); // older WeChats lack AbortSignal.timeout
  const timer = setTimeout(() => patience.abort(), timeout);
  const response = await fetch(address, { ...init, signal: patience.signal }).catch(() => undefined);
  const isFile = response?.ok && fileTypes.test(response.headers.get('Content-Type') ?? '');
  const reply = await (isFile ? response.blob() : response?.json())?.catch(() => undefined);
  clearTimeout(timer);
  if (response && (reply instanceof Blob || isEnvelope(reply, response.status))) return reply;
  if (response?.status === 413) throw new Refusal('too_large', t('文件太大', 'The file is too large'));
  throw new Refusal('no_answer', init.method === 'GET'
    ? t('服务器没有响应，请检查网络后重试', 'The server did not answer. Check the connection and try again.')
    : t('服务器没有响应。操作可能已生效，请确认后再重试', 'The server did not answer. This may have taken effect, so check before trying again.'));
}

/**
 * @param {any} reply
 * @param {number} status
 */
function isEnvelope(reply, status) {
  if (reply?.success === true) return status === 200;
  return reply?.success === false && typeof reply.errorMsg === 'string'
    && (status < 500 ? typeof reply.code === 'string' : ['busy', 'internal'].includes(reply.code));
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export const get = async (path, query, options) => (await request('GET', path, { ...options, query })).data;

/**
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<{data: any[], total?: number}>}
 */
export const getPage = (path, query) => request('GET', path, { query });

/**
 * @param {string} path
 * @returns {Promise<string>}
 */
export const getText = async (path) => (await request('GET', path, { fileTypes: /^text\/plain/, timeout: transferTimeout })).text();

/**
 * Sends a request that is harmless to repeat. Any other is an action: see attempts.js.
 * @param {'POST' | 'PUT' | 'PATCH' | 'DELETE'} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export const send = async (method, path, body) =>
  (await request(method, path, { body, timeout: body instanceof FormData ? transferTimeout : slowTimeout })).data;

/**
 * @param {File} file
 * @returns {Promise<string>} Its address, under /imgs.
 */
export async function uploadPicture(file) {
  // The server refuses it too, but mid-upload, when a proxy may lose the reason.
  if (file.size > maxPictureMiB << 20) throw new Refusal('too_large', t(`图片超过 ${maxPictureMiB} MiB`, `The picture is larger than ${maxPictureMiB} MiB`), 'file');
  const body = new FormData();
  body.set('file', file);
  return `/imgs${await send('POST', 'upload/blog', body)}`;
}

/**
 * Saves a list as CSV. A plain link would not carry the login.
 * @param {string} path
 * @param {Query} query
 * @param {string} name
 */
export async function downloadCSV(path, query, name) {
  const href = URL.createObjectURL(await request('GET', path, { query: { ...query, format: 'csv' }, timeout: transferTimeout }));
  h('a', { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Stops a view that needs a login, if there is none. */
export function needLogin() {
  if (token()) return;
  askForLogin();
  throw new Refusal('unauthorized', t('请先登录', 'Please log in'));
}
