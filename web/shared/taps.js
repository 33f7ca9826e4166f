// A control that has just appeared, moved or been pressed ignores a tap, since that tap was meant for what was there
// before. Keys are not held back: they go to what has the focus, wherever it is.

/** As long as a slow double tap, and about as long as a person takes to notice a change. */
const settleTime = 500;
const controls = 'a, button';

/**
 * The controls that can be tapped, with where each was last seen, and since when it has been there.
 * @type {Map<Element, {onScreen: Point, onPage: Point, since: number}>}
 */
let places = new Map();

/** @typedef {[x: number, y: number]} Point */

/** @type {{control?: Element, at: number}} */
let lastPress = { at: 0 };

/** @param {Element} control */
export function isSteady(control, at = performance.now()) {
  const since = Math.max(places.get(control)?.since ?? at, control === lastPress.control ? lastPress.at : 0);
  return at - since >= settleTime;
}

export function guardTaps() {
  new MutationObserver(measure).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
  new ResizeObserver(measure).observe(document.body);
  addEventListener('resize', measure);
  // Someone who keeps tapping presses one control. What that press brings stays out of reach until they pause.
  let [touchedAt, runPressedAt] = [0, Infinity];
  addEventListener('pointerdown', ({ timeStamp }) => {
    if (timeStamp - touchedAt >= settleTime) runPressedAt = Infinity;
    touchedAt = timeStamp;
  }, true);
  addEventListener('click', (event) => {
    const control = /** @type {Element} */ (event.target).closest(controls);
    const place = control && places.get(control);
    if (!place || event.detail === 0) return;
    if (isSteady(control, touchedAt) && place.since < runPressedAt) {
      lastPress = { control, at: touchedAt };
      runPressedAt = Math.min(runPressedAt, touchedAt);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

function measure() {
  const now = performance.now();
  const before = places;
  places = new Map();
  // What a dialog covers is not there, so it appears when the dialog closes.
  const front = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document;
  for (const control of /** @type {NodeListOf<HTMLElement>} */ (front.querySelectorAll(controls))) {
    const { x, y, width, height } = control.getBoundingClientRect();
    if (!width) continue;
    /** @type {(a: Point, b: Point) => boolean} */
    const near = (a, b) => Math.abs(a[0] - b[0]) < width / 4 && Math.abs(a[1] - b[1]) < height / 4;
    /** @type {[Point, Point]} */
    const [onScreen, onPage] = [[x + width / 2, y + height / 2], centreOnPage(control)];
    const old = before.get(control);
    // The person's own scrolling changes only one of the two.
    const stayed = old && (near(old.onScreen, onScreen) || near(old.onPage, onPage));
    places.set(control, { onScreen, onPage, since: stayed ? old.since : now });
  }
}

/**
 * @param {HTMLElement} control
 * @returns {Point}
 */
function centreOnPage(control) {
  let [x, y] = [control.offsetWidth / 2, control.offsetHeight / 2];
  for (let box = /** @type {Element | null} */ (control); box instanceof HTMLElement; box = box.offsetParent) {
    [x, y] = [x + box.offsetLeft, y + box.offsetTop];
  }
  return [x, y];
}

/**
 * Scrolls an element into view. Unlike the person's own scrolling, that moves every control under their finger.
 * @param {Element} element
 */
export function reveal(element) {
  const before = scrollY;
  element.scrollIntoView({ block: 'nearest' });
  if (scrollY !== before) for (const place of places.values()) place.since = performance.now();
}
