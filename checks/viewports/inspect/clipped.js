// @ts-check
// Text that is cut off sideways where nobody can scroll to it, and the many
// ways of doing that on purpose.

/** @typedef {Offender & {text: Text, clipper: Box | null, span: Span}} Cut */

const WIDEST_ICON_BAR = 80;

const MOVING_PARTS = /carousel|slider|slideshow|(^|[\s_-])slides?($|[\s_])|swiper|slick|splide|glide|embla|flickity|marquee|ticker/i;

/**
 * @param {Box[]} boxes
 * @returns {Cut | undefined}
 */
function findWorstCut(boxes) {
  const screen = screenSpan();
  const screenClips = viewportClips();
  /** @type {Cut[]} */
  const cuts = [];
  for (const box of boxes) {
    const cutsAtScreen = box.inner.fixed || screenClips;
    if (!box.inner.clipper && !cutsAtScreen) continue;
    for (const text of box.texts) {
      const cut = firstCut(box, text, cutsAtScreen ? screen : null);
      if (cut) cuts.push(cut);
    }
  }
  return cuts.sort((a, b) => b.reach - a.reach).find(cut => !isUnseen(cut.box) && !isDeliberate(cut));
}

/**
 * @param {Box} box
 * @param {Text} text
 * @param {Span | null} screen Set if the screen's sides cut it too.
 * @returns {Cut | undefined} The innermost clip that cuts the text.
 */
function firstCut(box, text, screen) {
  let lines = textLines(text);
  // A part of a letter, or a blank at the end of a line, is no loss.
  const least = Math.max(4, parseFloat(box.style.fontSize) / 2);
  /** @type {(clipper: Box | null, span: Span) => Cut | undefined} */
  const cutBy = (clipper, span) => {
    const pastEnd = reachPast(span);
    const lost = (/** @type {DOMRect} */ line) =>
      line.right > span.left && line.left < span.right ? Math.max(line.right - span.right, span.left - line.left) : pastEnd(line);
    const reach = lines.reduce((most, line) => Math.max(most, lost(line)), 0);
    return reach > least ? { box, text, reach, clipper, span } : undefined;
  };

  for (let clipper = box.inner.clipper; clipper; clipper = clipper.frame.clipper) {
    const { rect, style } = clipper;
    const scrolls = /auto|scroll/.test(style.overflowX);
    const onlyContains = style.overflowX === 'visible' && style.contain === 'layout';
    // A box of a pixel holds text for screen readers, or is folded shut.
    if (onlyContains || rect.width <= 2 || rect.height <= 2) return undefined;
    if (scrollsOnlyDown(clipper)) continue;
    if (scrolls) return undefined;
    if (style.overflowY !== 'visible') lines = lines.filter(line => line.bottom > rect.top && line.top < rect.bottom);
    const cut = cutBy(clipper, rect);
    if (cut) return cut;
  }
  return screen ? cutBy(null, screen) : undefined;
}

/**
 * Whether the text would not be read even if it fitted.
 * @param {Box} box
 */
function isUnseen(box) {
  if (box.style.visibility !== 'visible') return true;
  if (box.style.color === 'rgba(0, 0, 0, 0)' && box.style.backgroundClip !== 'text') return true;
  return lineage(box).some(
    ({ element, style }) =>
      Number(style.opacity) < 0.25 || element.matches('[aria-hidden="true"], [inert]') || style.clip !== 'auto' || /^inset\((50|100)%/.test(style.clipPath),
  );
}

/**
 * @param {Cut} cut
 * @param {typeof isParked} [parked]
 */
function isDeliberate(cut, parked = isParked) {
  const all = lineage(cut.box);
  const within = cut.clipper ? all.slice(0, all.indexOf(cut.clipper)) : all;
  const through = cut.clipper ? [...within, cut.clipper] : within;
  const block = all.find(box => !isInline(box)) ?? cut.box;
  return (
    (block === cut.clipper && block.style.textOverflow !== 'clip') ||
    through.some(box => signalsMore(box) || isMovingPart(box)) ||
    within.some(box => parked(box, cut.span)) ||
    isFoldedAway(cut, within) ||
    isRail(cut, within)
  );
}

/**
 * An ellipsis, a fade, or text pushed aside for a picture of it.
 * @param {Box} box
 */
function signalsMore(box) {
  const { style, rect } = box;
  return (
    (style.textOverflow !== 'clip' && box.inner.clipper === box && box.children.every(child => child.style.display.startsWith('inline'))) ||
    style.webkitLineClamp !== 'none' ||
    style.maskImage !== 'none' ||
    style.textIndent === '100%' ||
    Math.abs(parseFloat(style.textIndent)) >= rect.width ||
    (box.inner.clipper === box && getComputedStyle(box.element, '::after').backgroundImage.includes('gradient'))
  );
}

/** @param {Box} box */
function isMovingPart({ element, parent }) {
  // A class on the whole page says only that there is a slider somewhere.
  if (!parent?.parent || element.querySelector('main')) return false;
  const names = ['class', 'id', 'role', 'aria-roledescription'].map(name => element.getAttribute(name) ?? '');
  return (
    MOVING_PARTS.test([element.localName, ...names].join(' ')) ||
    element.scrollLeft !== 0 ||
    // Scripts move a track by its inline style.
    parseFloat(element.style.left) < 0 ||
    element.getAnimations().some(animation => animation.effect?.getComputedTiming().endTime === Infinity)
  );
}

/**
 * Whether a box was moved out of sight, like a closed drawer, or is an ornament.
 * @param {Box} box
 * @param {Span} span
 */
function isParked(box, span) {
  const { style, rect } = box;
  const shown = Math.min(rect.right, span.right) - Math.max(rect.left, span.left);
  const sticksOut = shown < rect.width - 1;
  const ornament = style.pointerEvents === 'none' || style.userSelect === 'none' || Number(style.zIndex) < 0;
  if (isOutOfFlow(box) && sticksOut && (ornament || shown < Math.min(rect.width, span.right - span.left) / 2)) return true;
  if (shown <= 1 && parseFloat(rightToLeft() ? style.marginRight : style.marginLeft) >= (span.right - span.left) / 2) return true;
  if (style.position === 'relative' && sticksOut && Math.abs(parseFloat(style.left)) >= rect.width / 2) return true;
  if (!isTransformed(style)) return false;
  const { a, b, e } = new DOMMatrix(style.transform);
  const centred = Math.abs(e + rect.width / 2) < 1;
  return (e !== 0 && !centred) || a !== 1 || b !== 0 || style.rotate !== 'none' || parseFloat(style.translate) > 0;
}

/**
 * Whether the text waits to be uncovered: a label in a sidebar that is folded
 * to its icons, or an action behind a row that fills the box exactly.
 * @param {Cut} cut
 * @param {Box[]} within The boxes from the text up to the clipper.
 */
function isFoldedAway({ clipper, span }, within) {
  if (!clipper?.parent?.parent) return false;
  if (clipper.rect.width <= WIDEST_ICON_BAR && clipper.element.querySelector('a, button')) return true;
  const fills = (/** @type {Box} */ { rect }) => Math.abs(rect.left - span.left) < 1 && Math.abs(rect.right - span.right) < 1;
  const outside = (/** @type {Box} */ { rect }) => rect.left >= span.right - 1 || rect.right <= span.left + 1;
  return within.some(box => outside(box) && box.parent?.style.display === 'flex' && box.parent.children.some(fills));
}

/**
 * Whether a track holds most of the text of a box.
 * @param {Box} box
 * @param {Box} track
 */
const hasOnly = (box, track) => track.element.innerText.length >= box.element.innerText.length * 0.8;

/**
 * Whether the text is on a carousel that has no telling name: a row of like
 * panels that has a clipping box to itself, and some means of moving.
 * @param {Cut} cut
 * @param {Box[]} within The boxes from the text up to the clipper.
 */
function isRail({ clipper }, within) {
  if (!clipper?.parent?.parent) return false;
  const controls = 'button, [role="button"], [role="tab"], input[type="radio"], a[href^="#"]';
  return within.some((panel, index) => {
    const track = panel.parent;
    if (!track || isInline(panel) || panel.style.display.startsWith('table')) return false;
    const row = track.children.filter(other => other.rect.top < panel.rect.bottom && other.rect.bottom > panel.rect.top && other.rect.left !== panel.rect.left);
    if (row.length === 0 || panel.rect.width > clipper.rect.width + 1) return false;

    const alike = row.some(other => Math.abs(other.rect.width - panel.rect.width) < 1);
    if (alike && panel.rect.width >= clipper.rect.width * 0.75) return true;
    const holders = [...within.slice(index + 1), clipper];
    const slides = holders.some(({ style }) => style.willChange !== 'auto' || style.scrollSnapType !== 'none' || style.scrollBehavior === 'smooth') ||
      isTransformed(track.style) || parseFloat(track.style.transitionDuration) > 0;
    const near = (/** @type {DOMRect} */ rect) => rect.bottom > track.rect.top - 100 && rect.top < track.rect.bottom + 100;
    const buttons = [...(clipper.parent ?? clipper).element.querySelectorAll(controls)]
      .filter(control => !track.element.contains(control) && near(control.getBoundingClientRect()));
    return slides || (buttons.length >= 2 && hasOnly(clipper, track));
  });
}
