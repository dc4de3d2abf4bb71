// @ts-check
// What the gate calls to bring a page to rest.

/** @returns {{url: string, blank: boolean}} `blank` says that scripts were to draw the page, and drew nothing. */
function arrival() {
  const painted = (/** @type {Box} */ { style }) => style.backgroundImage !== 'none' || style.backgroundColor !== 'rgba(0, 0, 0, 0)';
  // An empty box with a height may hold a closed shadow root. The app's own root does not count.
  const filled = (/** @type {Box} */ box) => box.rect.height > 0 && (painted(box) || box.rect.height < scroller().clientHeight);
  const shows = (/** @type {Box} */ box) => box.texts.length > 0 || isReplaced(box) || (Boolean(box.parent?.parent) && filled(box));
  const blank = document.scripts.length > 0 && !principal().innerText?.trim() && !collectBoxes().some(shows);
  return { url: location.href, blank };
}

/**
 * @param {string} selector
 * @returns {'shown' | 'absent' | 'invalid'}
 */
function presence(selector) {
  if (!isSelector(selector)) return 'invalid';
  const roots = [document, ...collectBoxes().flatMap(box => box.element.shadowRoot ?? [])];
  return roots.some(root => [...root.querySelectorAll(selector)].some(element => element.checkVisibility())) ? 'shown' : 'absent';
}

/** @returns {number} How many screens to scroll, which is none if scrolling can change nothing. */
function screensToScroll() {
  const pane = mainPane() ?? scroller();
  const screens = Math.ceil(pane.scrollHeight / Math.max(pane.clientHeight, 1)) - 1;
  const reacts = () =>
    document.querySelector('script, [loading="lazy" i]') !== null ||
    document.getAnimations().length > 0 ||
    [...document.querySelectorAll('*')].some(element => getComputedStyle(element).contentVisibility === 'auto');
  return screens > 0 && reacts() ? screens : 0;
}

/** @returns {Promise<void>} Resolves once the browser has drawn, and so has told the page of any scrolling. */
function drawn() {
  // In a sandboxed page no callback runs.
  if (matchMedia('(scripting: none)').matches) return Promise.resolve();
  return new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
}

/**
 * @param {number} screens
 * @returns {Promise<boolean>} Whether there was any page left to scroll to.
 */
async function scrollDown(screens) {
  const pane = mainPane() ?? scroller();
  const before = pane.scrollTop;
  pane.scrollBy({ top: pane.clientHeight * screens, behavior: 'instant' });
  if (pane.scrollTop === before) return false;
  await drawn();
  return true;
}

async function scrollToTop() {
  (mainPane() ?? scroller()).scrollTo({ top: 0, behavior: 'instant' });
  await drawn();
}
