// @ts-check
// Text that a box too low for it cuts off at the top or bottom. Many designs do
// that on purpose, so any sign of one is believed.

/**
 * @typedef {object} Crop
 * @property {Box} box
 * @property {Text} text
 * @property {Box} clipper
 * @property {number} reach
 * @property {boolean} sliced Whether the edge runs through a line.
 */

/** The box of a line is taller than its letters, so this share of it is no loss. */
const LINE_MARGIN = 0.3;
const DESKTOP_WIDTH = 1280;
const NEARBY = 100;
/** Each one costs a layout of the page. */
const MOST_CROPS_TRIED = 8;

const FOLDING_PARTS = /collaps|expand|accordion|truncat|clamp|ellips|excerpt|teaser|preview|snippet|spoiler|(read|show|see)[_-]?more|scrollbar|(^|\s)ps(\s|$)/i;
const UNFOLDING_WORDS = /\b(more|expand|show|continue|read)\b|…|\.\.\./i;
const BUTTONS = 'button, label, summary, input[type="checkbox"], [role="button"], [onclick], a[href="#"], a:not([href])';
const CONTROLS = `a, ${BUTTONS}`;

/**
 * @param {Box[]} boxes
 * @returns {Defect | undefined} A sure loss if there is one, or else the largest doubtful one.
 */
function describeCropping(boxes) {
  /** @type {Map<Box, Crop[]>} */
  const byClipper = Map.groupBy(boxes.flatMap(box => box.texts.flatMap(text => firstCrop(box, text) ?? [])), crop => crop.clipper);
  const suspects = [...byClipper]
    .filter(([clipper]) => !isFolded(clipper))
    .map(([, crops]) => crops.filter(crop => !isUnseen(crop.box) && !waitsOutside(crop)))
    .filter(crops => crops.length > 0)
    // The first text that is lost is where a reader has to stop.
    .map(crops => ({ ...crops[0], reach: crops.reduce((most, crop) => Math.max(most, crop.reach), 0) }))
    .sort((a, b) => b.reach - a.reach)
    .slice(0, MOST_CROPS_TRIED)
    .map(crop => ({ ...crop, verdict: weighCrop(crop) }));
  const worst = suspects.find(crop => crop.verdict === 'lost') ?? suspects.find(crop => crop.verdict === 'doubtful');
  if (!worst) return undefined;

  const { element, rect } = worst.clipper;
  const limit = heightLimit(worst.clipper);
  return {
    pixels: Math.round(worst.reach),
    ...nameOf(element),
    cause: limit && citeStyle(element, limit, 'Use min-height, so that the box grows with its text, or overflow-y: auto.'),
    text: excerpt(worst.text.data),
    side: 'height',
    doubtful: worst.verdict === 'doubtful',
    area: { x: rect.left - screenSpan().left, y: rect.top + scrollY, width: rect.width, height: rect.height },
  };
}

/**
 * @param {Box} box
 * @param {Text} text
 * @returns {Crop | undefined} The innermost clip that cuts the text.
 */
function firstCrop(box, text) {
  // The page itself is held still behind dialogs, and by apps that scroll a pane.
  for (let clipper = box.inner.clipper; clipper?.parent?.parent; clipper = clipper.frame.clipper) {
    if (/auto|scroll/.test(clipper.style.overflowY) && clipper.element.scrollHeight > clipper.element.clientHeight) return undefined;
    if (!/hidden|clip/.test(clipper.style.overflowY)) continue;
    const top = clipper.rect.top + clipper.element.clientTop;
    const bottom = clipper.rect.bottom - parseFloat(clipper.style.borderBottomWidth);
    const cut = textLines(text)
      .map(line => ({ height: line.height, lost: Math.max(line.bottom - bottom, top - line.top) }))
      .filter(({ height, lost }) => lost > height * LINE_MARGIN);
    if (cut.length === 0) continue;
    const sliced = cut.some(({ height, lost }) => lost < height * (1 - LINE_MARGIN));
    return { box, text, clipper, sliced, reach: cut.reduce((most, { lost }) => Math.max(most, lost), 0) };
  }
  return undefined;
}

/**
 * Whether a box is shut, or shows that it holds more and can be opened.
 * @param {Box} clipper
 */
function isFolded(clipper) {
  const { element, style, rect, parent } = clipper;
  const inside = element.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
  if (rect.width <= 2 || inside < parseFloat(style.fontSize) / 2 || style.writingMode !== 'horizontal-tb') return true;
  const grows = /height|rows/.test(style.transitionProperty) && parseFloat(style.transitionDuration) > 0;
  if (grows || style.resize !== 'none' || style.textOverflow !== 'clip' || element.scrollTop !== 0) return true;
  const holders = parent?.parent?.parent && !parent.element.querySelector('main') ? [clipper, parent] : [clipper];
  return (
    signalsMore(clipper) ||
    holders.some(box => isMovingPart(box) || hasFade(box) || FOLDING_PARTS.test(`${box.element.getAttribute('class')} ${box.element.id}`)) ||
    hasOpener(clipper)
  );
}

/**
 * Whether a gradient or an ellipsis is drawn over a box.
 * @param {Box} box
 */
function hasFade({ element, children }) {
  const layers = [getComputedStyle(element, '::before'), getComputedStyle(element, '::after'), ...children.filter(isOutOfFlow).map(child => child.style)];
  return layers.some(style => style.backgroundImage.includes('gradient') || /…|\.\.\./.test(style.content));
}

/**
 * @param {Box} box
 * @returns {Box} The outermost box that holds no other text.
 */
function wrapperOf(box) {
  const { length } = box.element.textContent.trim();
  return lineage(box).findLast(outer => outer.parent?.parent && outer.element.textContent.trim().length === length) ?? box;
}

/**
 * @param {Box} clipper
 * @returns {Element[]} The controls that are shown in a box or close to it.
 */
function controlsAround(clipper) {
  const { top, bottom } = clipper.rect;
  return [...(wrapperOf(clipper).parent ?? clipper).element.querySelectorAll(CONTROLS)].filter(control => {
    const rect = control.getBoundingClientRect();
    const reach = clipper.element.contains(control) ? 0 : NEARBY;
    return rect.height > 0 && rect.bottom > top - reach && rect.top < bottom + reach && !control.closest('nav');
  });
}

/**
 * Whether a control seems to lead to the rest of a box.
 * @param {Box} clipper
 */
function hasOpener(clipper) {
  const { element, children } = clipper;
  if (element.matches('[aria-expanded]') || (element.id && document.querySelector(`[aria-controls~="${CSS.escape(element.id)}"]`))) return true;
  // In any language, a button that is next to a box or laid over it belongs to it.
  const neighbours = [element, wrapperOf(clipper).element].flatMap(box => [box.previousElementSibling, box.nextElementSibling]);
  const overlays = children.filter(isOutOfFlow).map(child => child.element);
  return (
    [...neighbours, ...overlays].some(other => other?.matches(BUTTONS)) ||
    controlsAround(clipper).some(control => control.matches('[aria-expanded]') || UNFOLDING_WORDS.test(control.textContent))
  );
}

/**
 * Whether the text was put outside to be moved in: a caption that rises, or the
 * next of several panels that each fill the box.
 * @param {Crop} crop
 */
function waitsOutside({ box, clipper }) {
  const all = lineage(box);
  const fills = (/** @type {Box} */ { rect }) => Math.abs(rect.height - clipper.element.clientHeight) <= 1;
  return all.slice(0, all.indexOf(clipper)).some(
    inner =>
      isOutOfFlow(inner) || isTransformed(inner.style) || isMovingPart(inner) || signalsMore(inner) ||
      inner.element.getAnimations().length > 0 ||
      parseFloat(inner.style.marginTop) < 0 ||
      (inner.style.position === 'relative' && parseFloat(inner.style.top) !== 0) ||
      inner.parent?.children.some(other => other !== inner && fills(other) && Math.abs(other.rect.top - inner.rect.top) >= other.rect.height - 1),
  );
}

/**
 * @param {Box} box
 * @returns {'max-height' | 'height' | undefined} The length that holds it low.
 */
function heightLimit({ element, style }) {
  if (Math.abs(parseFloat(style.maxHeight) - parseFloat(style.height)) < 1) return 'max-height';
  return String(element.computedStyleMap().get('height')).endsWith('px') ? 'height' : undefined;
}

/**
 * @param {Crop} crop
 * @returns {'meant' | 'doubtful' | 'lost'}
 */
function weighCrop(crop) {
  const { box, clipper, sliced, text } = crop;
  const limit = heightLimit(clipper);
  const lines = textLines(text);
  const pitch = parseFloat(box.style.lineHeight) || lines[0].height;
  const rows = clipper.element.clientHeight / pitch;
  // A height of so many lines is the old way to clamp them.
  const clamps = !sliced && Math.abs(rows - Math.round(rows)) < 0.15;
  // Whoever writes max-height expects the content to be taller at times.
  if (limit !== 'height') return sliced ? 'doubtful' : 'meant';
  const startsOutside = lines[0].bottom - clipper.rect.bottom > lines[0].height * LINE_MARGIN;
  const noLineWhole = sliced && startsOutside && clipper.element.textContent.trim().startsWith(text.data.trim());
  const illegible = noLineWhole && parseFloat(box.style.fontSize) < DISPLAY_TYPE;
  // Text that starts outside is the body of a shut panel, or stands for a picture.
  if (!illegible && !fitsOnDesktop(crop)) return clamps || (startsOutside && !sliced) ? 'meant' : 'doubtful';
  return clamps || mayLeadOn(crop) ? 'doubtful' : 'lost';
}

/**
 * Whether a click might bring the whole text, or a script move what fills the screen.
 * @param {Crop} crop
 */
function mayLeadOn({ box, clipper }) {
  return (
    box.style.cursor === 'pointer' ||
    clipper.rect.height >= scroller().clientHeight - 1 ||
    controlsAround(clipper).some(control => control.matches(BUTTONS) && !clipper.element.contains(control))
  );
}

/**
 * Whether the box holds its text once the page is as wide as its author saw it.
 * @param {Crop} crop
 */
function fitsOnDesktop({ clipper: { element } }) {
  const { scrollTop } = scroller();
  const undo = override(principal(), { 'min-width': `${DESKTOP_WIDTH}px` });
  const fits = element.scrollHeight <= element.clientHeight + parseFloat(getComputedStyle(element).paddingBottom) + 1;
  undo();
  endOverrides();
  scroller().scrollTo({ top: scrollTop, behavior: 'instant' });
  return fits;
}
