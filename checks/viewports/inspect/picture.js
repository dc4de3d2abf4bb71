// @ts-check
// What the gate calls before it takes a screenshot.

/**
 * Draws over the page. The box is fixed in size and takes no part in layout.
 * @param {Area} area From the start of the screen at the top of the page.
 * @param {Partial<CSSStyleDeclaration>} styles
 */
function drawOver({ x, y, width, height }, styles) {
  const mark = document.createElement('div');
  mark.popover = 'manual';
  Object.assign(mark.style, {
    all: 'initial', position: 'absolute', boxSizing: 'border-box',
    left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`,
  }, styles);
  document.documentElement.append(mark);
  // The top layer is above any dialog.
  mark.showPopover();
}

/**
 * Outlines a defect, and shades what lies beyond the screen.
 * @param {Area} area
 * @param {number} beyond How far the page scrolls sideways.
 * @returns {Area} The part of the page to picture.
 */
function outline(area, beyond) {
  const { clientWidth, clientHeight, scrollHeight, scrollWidth } = scroller();
  const extra = Math.min(beyond, clientWidth);
  const [first, last] = rightToLeft() ? [-extra, clientWidth] : [0, clientWidth + extra];
  const y = Math.round(Math.max(0, Math.min(area.y - clientHeight / 4, scrollHeight - clientHeight)));
  const x = Math.max(area.x, first);
  const width = Math.max(6, Math.min(area.x + area.width, last) - x);
  const height = Math.max(6, Math.min(area.height, y + clientHeight - area.y));
  if (extra > 0) {
    const shade = { x: first < 0 ? first : clientWidth, y, width: extra, height: clientHeight };
    drawOver(shade, { background: 'repeating-linear-gradient(135deg, #d1242f33 0 6px, #d1242f11 6px 12px)' });
  }
  drawOver({ x: Math.min(x, last - width), y: area.y, width, height }, { border: '3px solid #d1242f' });
  // A screenshot counts from the far left of what can be scrolled to.
  return { x: rightToLeft() ? scrollWidth - clientWidth - extra : 0, y, width: last - first, height: clientHeight };
}

/**
 * Readies the page for comparison with another load of it.
 * @param {string[]} masks Selectors of what is not to be compared.
 * @returns {Promise<{area: Area, masked: Area[], invalid: string[]}>}
 */
async function holdStill(masks) {
  const boxes = collectBoxes();
  for (const { element } of boxes) {
    if (element.matches(':focus')) element.style.caretColor = 'transparent';
    if (element instanceof HTMLMediaElement) {
      element.pause();
      element.currentTime = 0;
    }
    if (element instanceof SVGSVGElement) {
      element.pauseAnimations();
      element.setCurrentTime(0);
    }
  }
  await drawn();

  const invalid = masks.filter(mask => !isSelector(mask));
  const { left } = screenSpan();
  const masked = collectBoxes()
    .filter(({ element }) => element.localName === 'marquee' || masks.some(mask => !invalid.includes(mask) && element.matches(mask)))
    .map(({ rect }) => ({ x: rect.left - left, y: rect.top + scrollY, width: rect.width, height: rect.height }));
  const { clientWidth, scrollWidth, scrollHeight } = scroller();
  return { area: { x: rightToLeft() ? scrollWidth - clientWidth : 0, y: 0, width: clientWidth, height: scrollHeight }, masked, invalid };
}
