// @ts-check
// Text that is pushed past the side where lines start. No browser scrolls that
// way, so it is lost even on a page that hides no overflow.

/** Type of this size is often bled off the page for effect. */
const DISPLAY_TYPE = 48;

/**
 * @param {Box[]} boxes
 * @returns {Defect | undefined} A sure loss if there is one, or else the largest doubtful one.
 */
function describePushedText(boxes) {
  if (getComputedStyle(principal()).writingMode !== 'horizontal-tb') return undefined;
  const screen = screenSpan();
  /** @type {(rect: Span) => number} */
  const pastStart = rightToLeft() ? rect => rect.right - screen.right : rect => screen.left - rect.left;
  const suspects = boxes
    .flatMap(box => box.texts.filter(text => textLines(text).some(line => pastStart(line) > 0)).flatMap(text => firstCut(box, text, screen) ?? []))
    .filter(cut => !cut.clipper && !isUnseen(cut.box) && !isDeliberate(cut, (box, span) => !isNudged(box) && isParked(box, span)))
    .map(cut => ({ ...cut, pushed: lineage(cut.box).findLast(box => pastStart(box.rect) >= cut.reach / 2) ?? cut.box }))
    // A drawer may leave its handle in sight.
    .filter(({ pushed }) => !(pastStart(pushed.rect) > pushed.rect.width / 2 && pushed.children.length > 0))
    .map(cut => ({ ...cut, doubtful: lineage(cut.box).some(box => isOutOfFlow(box) || isNudged(box)) || parseFloat(cut.box.style.fontSize) >= DISPLAY_TYPE }))
    .sort((a, b) => Number(a.doubtful) - Number(b.doubtful) || b.reach - a.reach);
  if (suspects.length === 0) return undefined;

  const [{ pushed, text, reach, doubtful }] = suspects;
  const { rect, element } = pushed;
  return {
    pixels: Math.round(reach),
    ...nameOf(element),
    cause: explainPush(pushed),
    text: excerpt(text.data),
    side: rightToLeft() ? 'right' : 'left',
    doubtful,
    area: { x: rect.left - screen.left, y: rect.top + scrollY, width: rect.width, height: rect.height },
  };
}

/**
 * Whether a style sheet's transform moves a box a little way, with no sign that it will move back.
 * @param {Box} box
 */
function isNudged(box) {
  const { element, style, rect } = box;
  const moves = parseFloat(style.transitionDuration) > 0 || style.animationName !== 'none' || style.willChange !== 'auto' || element.style.transform !== '';
  if (moves || isOutOfFlow(box) || style.rotate !== 'none') return false;
  const { a, b, e } = new DOMMatrix(style.transform);
  return a === 1 && b === 0 && e !== 0 && Math.abs(e) < rect.width / 2;
}

/**
 * @param {Box} box
 * @returns {Cause | undefined}
 */
function explainPush(box) {
  const { element } = box;
  const start = rightToLeft() ? 'right' : 'left';
  const property = [`margin-${start}`, start, 'text-indent'].find(name => parseFloat(String(element.computedStyleMap().get(name))) < 0) ??
    (isNudged(box) ? 'transform' : undefined);
  return property ? citeStyle(element, property, 'Drop the offset, or set it only where the screen has room for it.') : undefined;
}
