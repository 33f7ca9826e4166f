const strokes = {
  back: 'M15 5l-7 7 7 7',
  next: 'M9 5l7 7-7 7',
  check: 'M4.5 12.5l5 5 10-11',
  cross: 'M6 6l12 12M18 6L6 18',
  alert: 'M12 3.5l9.5 16.5h-19zM12 10v4.5M12 17.2v.1',
  plus: 'M12 5v14M5 12h14',
  undo: 'M8 5L4 9l4 4M4 9h10a5.5 5.5 0 010 11H9',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  ticket: 'M3 6h18v4a2 2 0 000 4v4H3v-4a2 2 0 000-4zM15 6v2M15 11v2M15 16v2',
  scan: 'M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M8 9v6M12 9v6M16 9v6',
  wallet: 'M3 7h18v13H3zM5 7l12-3v3M16 13.5h2',
  yuan: 'M7 4l5 7 5-7M12 11v9M7 11.5h10M7 15.5h10',
  list: 'M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5',
  chart: 'M4 4v16h16M9 16v-4M13.5 16V8M18 16v-6',
  user: 'M12 4a4 4 0 100 8 4 4 0 000-8zM4.5 20.5c1-4 4-5.5 7.5-5.5s6.5 1.5 7.5 5.5',
  shop: 'M3.5 9l2-5h13l2 5c0 3.5-5.5 3.5-5.7 0-.3 3.5-5.3 3.5-5.6 0C9 12.5 3.5 12.5 3.5 9zM5 12v8h14v-8M10 20v-4.5h4V20',
  grid: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
  branches: 'M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4',
  share: 'M12 15V4M7.5 8l4.5-4.5L16.5 8M5 13v7h14v-7',
  search: 'M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.3 15.3L20 20',
  ban: 'M12 3.5a8.5 8.5 0 100 17 8.5 8.5 0 000-17zM6 6l12 12',
  note: 'M5 4h14v16H5zM8.5 8.5h7M8.5 12h7M8.5 15.5h4',
  shield: 'M12 3l7.5 3v6c0 4.5-3 7.5-7.5 9-4.5-1.5-7.5-4.5-7.5-9V6z',
  tag: 'M4 4h7.5l9 9-7.5 7.5-9-9zM8.3 8.3v.1',
  clock: 'M12 3.5a8.5 8.5 0 100 17 8.5 8.5 0 000-17zM12 7.5V12l3 2',
  coins: 'M5 7c0-4 14-4 14 0S5 11 5 7v10c0 4 14 4 14 0V7M5 12c0 4 14 4 14 0',
  key: 'M8 11.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM11.2 12.8L20 4M16.5 7.5l3 3',
  inbox: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5',
};

/** @typedef {keyof typeof strokes} IconName */

/**
 * A line drawing in the colour and size of the text around it.
 * @param {IconName} name
 */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', strokes[name]);
  return svg;
}
