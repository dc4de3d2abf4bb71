// @ts-check
// What the gate calls to measure a page.

/**
 * @typedef {object} Defect
 * @property {number} pixels
 * @property {string} selector
 * @property {string} place What the selector leaves out.
 * @property {string} [source] The element whose style is at fault, if it is another.
 * @property {Cause} [cause]
 * @property {string} [text] The text that is cut off.
 * @property {string} [container] What cuts or scrolls it.
 * @property {'height' | 'left' | 'right' | 'top' | 'bottom'} [side] Where text is lost, unless hidden overflow cuts it sideways.
 * @property {boolean} [doubtful] Whether the cut may be meant.
 * @property {string[]} [others] Other elements with the same defect.
 * @property {Area} area Where it is, for the screenshot.
 */

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/** @typedef {{width: number, touch: boolean}} Device */

const viewportTag = () => [...document.querySelectorAll('meta[name="viewport" i]')].pop();

/** The page keeps the width of something that has slid in, until its next layout. */
function layOutAgain() {
  const undo = override(document.documentElement, { 'padding-bottom': '0.5px' });
  document.documentElement.getBoundingClientRect();
  undo();
  endOverrides();
}

/**
 * How far a visitor can move the page sideways. `innerWidth` counts a desktop's
 * scrollbar, and on a touch screen it grows with the content.
 * @param {Device} device
 */
function sidewaysPixels({ width, touch }) {
  // Vertical writing is read by scrolling sideways.
  if (getComputedStyle(principal()).writingMode !== 'horizontal-tb') return 0;
  if (scroller().scrollWidth > scroller().clientWidth) layOutAgain();
  const { scrollWidth, clientWidth } = scroller();
  const pans = touch && innerWidth > clientWidth;
  const excess = pans || !viewportClips() ? Math.max(scrollWidth, pans ? innerWidth : 0) - clientWidth : 0;
  // A page that is zoomed out to fit gains a pixel by rounding.
  return touch && clientWidth > width && excess <= 1 ? 0 : excess;
}

/**
 * The same at the worst moment of any endless animation, where it leaves them.
 * @param {Device} device
 */
function worstSidewaysPixels(device) {
  const endless = document.getAnimations().filter(animation => animation.playbackRate === 0);
  const seek = (/** @type {number} */ phase) => {
    for (const animation of endless) {
      const { delay = 0, duration } = animation.effect?.getComputedTiming() ?? {};
      animation.currentTime = delay + Number(duration) * phase;
    }
    return { phase, pixels: sidewaysPixels(device) };
  };
  const phases = endless.length > 0 ? [0, 0.125, 0.25, 0.5, 0.75, 0.999] : [0];
  return seek(phases.map(seek).reduce((a, b) => (b.pixels > a.pixels ? b : a)).phase).pixels;
}

/**
 * @param {Blame} blamed
 * @param {number} pixels
 * @param {number} room
 * @returns {Defect}
 */
function describe(blamed, pixels, room) {
  endOverrides();
  const { named, source } = blamed;
  const { left, right, top, height } = named.element.getBoundingClientRect();
  const spill = named.inner.clipper === named ? 0 : Math.max(0, named.element.scrollWidth - (right - left));
  const x = left - screenSpan().left - (rightToLeft() ? spill : 0);
  return {
    pixels: Math.round(pixels),
    ...nameOf(named.element),
    source: source === named ? undefined : localSelector(source.element),
    cause: explain(blamed, room),
    area: { x, y: top + scrollY, width: right - left + spill, height },
  };
}

/**
 * @param {Box[]} boxes
 * @param {number} pixels
 * @returns {Defect}
 */
function describeOverflow(boxes, pixels) {
  const reach = reachPast(screenSpan());
  const offenders = findOffenders(boxes, reach);
  let worst = offenders[0];
  if (!worst || worst.reach < pixels - 1.5) {
    const hidden = findHiddenOffender(boxes, reach);
    if (!worst || hidden.pseudo) worst = hidden;
  }
  const blamed = blame(worst, reach);
  const outermost = offenders.filter(({ box }) => !box.parent || reach(box.parent.rect) < SLACK).map(({ box }) => box);
  const unrelated = [...new Set(outermost)].filter(
    box => !lineage(box).includes(blamed.named) && !lineage(worst.box).includes(box) && !lineage(blamed.source).includes(box),
  );
  const others = unrelated.slice(0, 3).map(box => nameOf(box.element).selector);
  // A touch screen's zoom rounds the page's width up.
  const exact = Math.abs(worst.reach - pixels) <= 1 ? worst.reach : pixels;
  return { ...describe(blamed, exact, scroller().clientWidth), others };
}

/**
 * @param {Box[]} boxes
 * @returns {Defect | undefined}
 */
function describeClipping(boxes) {
  const cut = findWorstCut(boxes);
  if (!cut) return undefined;
  const { clipper, span } = cut;
  const hider = clipper?.element ?? (cut.box.inner.fixed ? undefined : overflowSource());
  return {
    ...describe(blame(cut, reachPast(span), clipper), cut.reach, span.right - span.left),
    text: excerpt(cut.text.data),
    container: hider && nameOf(hider).selector,
  };
}

/**
 * @param {Box[]} boxes
 * @returns {Defect | undefined} The surest loss of text, on any side.
 */
function describeLostText(boxes) {
  const sideways = describeClipping(boxes);
  if (sideways) return sideways;
  const others = [describePushedText(boxes), describeCropping(boxes), describeStrandedText(boxes)];
  return others.find(defect => defect && !defect.doubtful) ?? others.find(Boolean);
}

/**
 * An app that keeps the page still and scrolls a pane instead.
 * @returns {Element | undefined}
 */
function mainPane() {
  const { clientWidth, clientHeight, scrollHeight } = scroller();
  if (scrollHeight > Math.max(clientHeight, innerHeight) + 1) return undefined;
  return document.elementsFromPoint(clientWidth * 0.6, clientHeight / 2).find(
    element =>
      element !== overflowSource() &&
      element.scrollHeight > element.clientHeight &&
      element.clientWidth >= clientWidth * 0.6 &&
      element.clientHeight >= clientHeight * 0.6 &&
      /auto|scroll/.test(getComputedStyle(element).overflowY),
  );
}

/**
 * @param {Box[]} boxes
 * @returns {Defect | undefined}
 */
function describePaneOverflow(boxes) {
  const element = mainPane();
  const pane = boxes.find(box => box.element === element);
  if (!pane || !/auto|scroll/.test(pane.style.overflowX)) return undefined;
  const { scrollWidth, clientWidth, clientLeft } = pane.element;
  if (scrollWidth <= clientWidth) return undefined;
  const left = pane.rect.left + clientLeft;
  const reach = reachPast({ left, right: left + clientWidth });
  const [worst = { box: pane, reach: 0 }] = findOffenders(boxes, reach, pane);
  return { ...describe(blame(worst, reach, pane), scrollWidth - clientWidth, clientWidth), container: nameOf(pane.element).selector };
}

/**
 * @param {Device} device
 * @returns {{overflow?: Defect, clipped?: Defect, pane?: Defect, screens?: number, misfit: boolean}}
 */
function measure(device) {
  const pixels = worstSidewaysPixels(device);
  const boxes = collectBoxes();
  const misfit = !fitsTheScreen(device);
  // Text cut off on a page that also scrolls is one defect.
  if (pixels > 0) return { overflow: describeOverflow(boxes, pixels), misfit };
  return { clipped: describeLostText(boxes), pane: describePaneOverflow(boxes), screens: screensToScroll(), misfit };
}

/** @param {Device} device */
const fitsTheScreen = ({ touch, width }) => !touch || (Boolean(viewportTag()?.hasAttribute('content')) && scroller().clientWidth <= width + 1);

/**
 * Describes a page that a touch screen lays out at another width than its own.
 * This changes the tag to see what that hides, and so it must come last.
 * @param {Device} device
 * @returns {{content: string | null, layoutWidth: number, hiddenPixels: number} | null}
 */
function examineViewportTag(device) {
  const content = viewportTag()?.getAttribute('content') ?? null;
  const layoutWidth = scroller().clientWidth;
  if (fitsTheScreen(device)) return null;
  const tag = Object.assign(document.createElement('meta'), { name: 'viewport', content: 'width=device-width, initial-scale=1' });
  document.documentElement.append(tag);
  return { content, layoutWidth, hiddenPixels: sidewaysPixels(device) };
}
