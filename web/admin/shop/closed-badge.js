import { t } from '../../shared/language.js';
import { badge } from '../../shared/ui.js';

/**
 * It follows a shop's name in a list.
 * @param {{closeTime?: string}} shop
 */
export const closedBadge = ({ closeTime }) => closeTime && [' ', badge('plain', t('已关闭', 'Closed'))];
