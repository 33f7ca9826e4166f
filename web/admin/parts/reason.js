import { field, input } from '../../shared/form.js';
import { t } from '../../shared/language.js';

/**
 * Asks why, for the record.
 * @param {string} hint Who will read it.
 * @param {boolean} [required]
 */
export const reasonField = (hint, required) => field(t('原因', 'Reason'), input('reason', { maxlength: 200, required }), hint);
