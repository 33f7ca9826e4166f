import { asRefusal, get } from './api.js';
import { t } from './language.js';
import { setLogin, token, userId } from './session.js';
import { toast } from './ui.js';

/**
 * A link's token, until the server has said whether it works.
 * @type {string | undefined}
 */
let offered;

/** Takes the token of a link that ends in #token=… out of the address bar and the back button. */
export function takeTokenFromAddress() {
  if (!location.hash.startsWith('#token=')) return;
  offered = /^#token=([!-~]*)/.exec(location.hash)?.[1];
  history.replaceState(null, '', '#/');
}

/** Finds out who is logged in, unless that is known. A link's token replaces the login only if it works. */
export async function identify() {
  if (offered !== undefined) {
    const works = await adopt(offered);
    offered = undefined;
    if (!works) toast(t('这个登录链接已失效', 'That login link no longer works'), 'bad');
  }
  if (token() && !userId()) await adopt(token());
}

/** @param {string} login */
async function adopt(login) {
  try {
    setLogin(login, (await get('user/me', {}, { login })).id);
    return true;
  } catch (error) {
    if (asRefusal(error).code !== 'unauthorized') throw error;
    return false;
  }
}
