// Not a module, and in old syntax, so that it runs where the pages would not. They need Chrome 92, Safari 15.4 or Firefox 98.
if (!(window.HTMLDialogElement && 'at' in Array.prototype && 'replaceChildren' in Element.prototype
  && window.AbortController && window.ResizeObserver)) {
  document.documentElement.className = 'too-old';
}
