import { get } from './api.js';

/** @type {Meta | undefined} */
let latest;

/** @returns {Promise<Meta>} */
export const readMeta = async () => (latest = await get('meta'));

/** The ways to pay that are set up. They come with the clock's reading, for which every view waits, and so cost no request. */
export const payChannels = () => latest?.payChannels ?? [];

/** Where buyers reach the site, if that is set. */
export const publicUrl = () => latest?.publicUrl;

export const textsReminders = () => !!latest?.reminders;

/** Whether a buyer whom a line gives a unit is told by SMS. */
export const textsWinners = () => !!latest?.winMessages;
