// @ts-check
// The page as boxes: what is laid out where, and what clips it.

/**
 * @typedef {object} Box
 * @property {HTMLElement} element
 * @property {CSSStyleDeclaration} style
 * @property {DOMRect} rect
 * @property {Box | null} parent
 * @property {Box[]} children
 * @property {Text[]} texts Its own text nodes that are not blank.
 * @property {Frame} frame What holds the box.
 * @property {Frame} inner What holds its content.
 */

/**
 * @typedef {object} Frame
 * @property {Box | null} clipper The nearest box that clips sideways, if any.
 * @property {boolean} fixed Whether it is fixed to the viewport.
 */

/** @typedef {{left: number, right: number}} Span */

/** Less than this much overflow rounds away. */
const SLACK = 0.5;

const scroller = () => document.scrollingElement ?? document.documentElement;

/** The element whose direction and writing mode the page takes. */
const principal = () => document.body ?? document.documentElement;

/** The element whose `overflow` applies to the viewport instead of itself. */
function overflowSource() {
  const root = getComputedStyle(document.documentElement);
  return root.overflowX === 'visible' && root.overflowY === 'visible' ? principal() : document.documentElement;
}

const viewportClips = () => /hidden|clip/.test(getComputedStyle(overflowSource()).overflowX);

const rightToLeft = () => getComputedStyle(principal()).direction === 'rtl';

/** @returns {Span} The sides of the screen when the page is not panned. */
function screenSpan() {
  const root = document.documentElement;
  const { left, right } = root.getBoundingClientRect();
  const { marginLeft, marginRight } = getComputedStyle(root);
  const width = scroller().clientWidth;
  const start = rightToLeft() ? right + parseFloat(marginRight) - width : left - parseFloat(marginLeft);
  return { left: start, right: start + width };
}

/**
 * @param {Span} span
 * @returns {(rect: Span) => number} How far a rectangle passes the side that can be scrolled to.
 */
function reachPast(span) {
  return rightToLeft() ? rect => span.left - rect.left : rect => rect.right - span.right;
}

/**
 * The children as they are drawn, through shadow roots and slots.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
function drawnChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  return (element.shadowRoot ?? element).childNodes;
}

/** @param {CSSStyleDeclaration} style */
const isTransformed = style =>
  [style.transform, style.translate, style.rotate, style.scale].some(value => value !== 'none');

/** @param {CSSStyleDeclaration} style */
const isContained = style => /layout|paint|strict|content/.test(style.contain) || style.contentVisibility === 'auto';

/** @param {CSSStyleDeclaration} style */
const holdsFixedBoxes = style =>
  isTransformed(style) ||
  isContained(style) ||
  [style.filter, style.backdropFilter, style.perspective].some(value => value !== 'none') ||
  /transform|perspective|filter/.test(style.willChange);

/** @param {Box} box */
const isOutOfFlow = box => box.style.position === 'absolute' || box.style.position === 'fixed';

/** @param {Box} box */
const isInline = box => box.style.display === 'inline' && !isReplaced(box);

/** @param {Box} box */
const isReplaced = box =>
  /^(img|svg|video|audio|canvas|iframe|embed|object|input|textarea|select|math)$/.test(box.element.localName);

/**
 * @param {Box} box
 * @returns {Box[]} The box and its ancestors, innermost first.
 */
function lineage(box) {
  const boxes = [];
  for (let /** @type {Box | null} */ at = box; at; at = at.parent) boxes.push(at);
  return boxes;
}

/** @returns {Box[]} Every box of the page, in document order. */
function collectBoxes() {
  /** @type {Box[]} */
  const boxes = [];
  const page = { clipper: null, fixed: false };
  const screen = { clipper: null, fixed: true };
  const unclipping = [document.documentElement, overflowSource()];

  /**
   * A positioned box is clipped by the ancestors of its containing block only,
   * so each kind of position has a frame of its own.
   * @param {Iterable<Node>} nodes
   * @param {Box | null} parent
   * @param {{flow: Frame, absolute: Frame, fixed: Frame}} outer
   */
  function visit(nodes, parent, outer) {
    for (const node of nodes) {
      if (node instanceof Text && node.data.trim()) parent?.texts.push(node);
      if (!(node instanceof Element)) continue;
      const element = /** @type {HTMLElement} */ (node);
      const style = getComputedStyle(element);
      if (style.display === 'none') continue;
      if (style.display === 'contents') {
        visit(drawnChildren(element), parent, outer);
        continue;
      }

      const { position } = style;
      const positioned = position === 'absolute' || position === 'fixed';
      const onTop = positioned && element.matches(':modal, :popover-open');
      const frames = onTop ? { flow: page, absolute: page, fixed: screen } : outer;
      const frame = positioned ? frames[position] : frames.flow;
      /** @type {Box} */
      const box = { element, style, rect: element.getBoundingClientRect(), parent, children: [], texts: [], frame, inner: frame };
      const clips = (style.overflowX !== 'visible' && !unclipping.includes(element)) || isContained(style);
      if (clips && !isInline(box)) box.inner = { clipper: box, fixed: frame.fixed };
      boxes.push(box);
      parent?.children.push(box);
      if (isReplaced(box) || style.contentVisibility === 'hidden') continue;

      const holdsFixed = holdsFixedBoxes(style);
      visit(drawnChildren(element), box, {
        flow: box.inner,
        absolute: holdsFixed || position !== 'static' ? box.inner : frames.absolute,
        fixed: holdsFixed ? box.inner : frames.fixed,
      });
    }
  }

  visit([document.documentElement], null, { flow: page, absolute: page, fixed: screen });
  return boxes;
}

const textRange = document.createRange();

/**
 * @param {Text} text
 * @returns {DOMRect[]} Its lines, without the blanks at either end.
 */
function textLines(text) {
  textRange.setStart(text, text.length - text.data.trimStart().length);
  textRange.setEnd(text, text.data.trimEnd().length);
  return [...textRange.getClientRects()].filter(line => line.width > 0);
}

/** @type {Map<HTMLElement, string>} The inline styles that were there before any override. */
const originalStyles = new Map();

/**
 * Overrides styles on an element, to see what the layout makes of it.
 * @param {HTMLElement} element
 * @param {Record<string, string>} styles
 * @returns {() => void} Takes them off again.
 */
function override(element, styles) {
  if (!originalStyles.has(element)) originalStyles.set(element, element.style.cssText);
  // A transition would hold the old value for now, going and coming back.
  const apply = (/** @type {Record<string, string>} */ extra) => {
    element.style.cssText = originalStyles.get(element) ?? '';
    for (const [name, value] of Object.entries({ transition: 'none', ...extra })) {
      element.style.setProperty(name, value, 'important');
    }
  };
  apply(styles);
  return () => apply({});
}

/** Leaves no trace of any override. */
function endOverrides() {
  document.documentElement.getBoundingClientRect();
  for (const [element, before] of originalStyles) element.style.cssText = before;
  originalStyles.clear();
}

/**
 * Whether a box may scroll, as a dialog does, but has nothing to its sides. It
 * then neither cuts text off nor brings back what is cut further out.
 * @param {Box} box
 */
function scrollsOnlyDown({ element, style }) {
  return /auto|scroll/.test(style.overflowX) && element.scrollWidth <= element.clientWidth;
}
