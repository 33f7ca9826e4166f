import { asRefusal, send } from '../../shared/api.js';
import { ask } from '../../shared/dialog.js';
import { catchUp } from '../../shared/follow.js';
import { toast } from '../../shared/ui.js';

/**
 * Asks, and then deletes. What is not found counts as deleted, since the reply to an earlier press may have been lost.
 * @param {import('../../shared/dialog.js').Question} question
 * @param {string} path
 * @param {string} success
 */
export function askToDelete(question, path, success) {
  ask({ ...question, danger: true }, async () => {
    await send('DELETE', path).catch((error) => {
      if (asRefusal(error).code !== 'not_found') throw error;
    }).finally(catchUp);
    toast(success);
  });
}
