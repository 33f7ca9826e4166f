const codeLength = 12;
/** A scanner types far faster than this, in milliseconds from key to key. */
const maxPause = 500;

/**
 * Hears a scanner that acts as a keyboard, wherever the focus is, for as long as the element is on the page.
 * Its Enter must never press the button that has the focus, nor its code be sent as some other field.
 * @param {Element} element
 * @param {(code: string) => void} onScan
 */
export function hearScans(element, onScan) {
  let [typed, typedAt, scanned] = ['', 0, false];
  const listen = (/** @type {KeyboardEvent} */ event) => {
    if (!element.isConnected) document.removeEventListener('keydown', listen, true);
    if (!element.isConnected || element.closest('[hidden]')) return;
    const [burst, justScanned] = event.timeStamp - typedAt < maxPause ? [typed, scanned] : ['', false];
    const field = event.target instanceof HTMLInputElement ? event.target : undefined;
    [typed, typedAt] = [/^\S$/.test(event.key) ? burst + event.key : '', event.timeStamp];
    // In a field, anything but a whole code is a person's typing.
    scanned = event.key === 'Enter' && (field ? burst.length === codeLength : burst !== '');
    if (scanned || (event.key === 'Enter' && justScanned)) event.preventDefault(); // some scanners end with two
    if (!scanned) return;
    if (field) field.value = field.value.replace(burst, '');
    onScan(burst);
  };
  document.addEventListener('keydown', listen, true);
}
