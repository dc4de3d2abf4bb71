// @ts-check
// From the box or text that sticks out farthest to the element that makes it.

/**
 * @typedef {object} Offender
 * @property {Box} box
 * @property {number} reach
 * @property {Text} [text] Set if it is the box's text that sticks out.
 * @property {string} [pseudo] Set if it is the box's ::before or ::after.
 * @property {boolean} [sealed] Set if it is in the box's closed shadow root.
 */

/**
 * @typedef {object} Blame
 * @property {Box} named The element to report.
 * @property {Box} source The element whose style is at fault: the same, or one that it answers for.
 * @property {string} [pseudo]
 */

/** Each try costs a layout. */
const MOST_TRIES = 24;

/**
 * @param {Box[]} boxes
 * @param {(rect: Span) => number} reach
 * @param {Box | null} [pane] The box that scrolls, unless it is the page.
 * @returns {Offender[]} What adds to the scrollable width, farthest first.
 */
function findOffenders(boxes, reach, pane = null) {
  const scrolls = (/** @type {Frame} */ frame) => frame.clipper === pane && (pane !== null || !frame.fixed);
  /** @type {Offender[]} */
  const offenders = [];
  for (const box of boxes) {
    // An inline box is only as wide as what it holds.
    const solid = box.rect.width > 0 && box.rect.height > 0 && (!isInline(box) || isShifted(box));
    if (solid && scrolls(box.frame)) offenders.push({ box, reach: reach(box.rect) });
    if (!scrolls(box.inner)) continue;
    for (const text of box.texts) {
      offenders.push({ box, text, reach: textLines(text).reduce((most, line) => Math.max(most, reach(line)), 0) });
    }
  }
  return offenders.filter(offender => offender.reach >= SLACK).sort((a, b) => Math.round(b.reach) - Math.round(a.reach));
}

/**
 * Pseudo-elements, closed shadow roots and margins have no rectangle to read,
 * but they count in the scroll width of the boxes around them.
 * @param {Box[]} boxes
 * @param {(rect: Span) => number} reach
 * @returns {Offender}
 */
function findHiddenOffender(boxes, reach) {
  const open = boxes.filter(box => !box.inner.clipper && !box.inner.fixed);
  let holder = { box: boxes[0], reach: SLACK };
  for (const box of open) {
    const { left, right } = box.rect;
    const { scrollWidth } = box.element;
    const far = Math.max(reach(box.rect), reach({ left: right - scrollWidth, right: left + scrollWidth }));
    const closer = far > holder.reach + 1 || (far >= Math.max(SLACK, holder.reach - 1) && lineage(box).includes(holder.box));
    if (closer && box.parent && box.element !== scroller()) holder = { box, reach: far };
  }

  const owners = open.flatMap(box =>
    ['::before', '::after']
      .map(pseudo => ({ box, pseudo, reach: holder.reach, style: getComputedStyle(box.element, pseudo) }))
      .filter(({ style }) => style.content !== 'none' && style.display !== 'none' && lineage(box).includes(holder.box)),
  );
  owners.sort((a, b) => (parseFloat(b.style.width) || 0) - (parseFloat(a.style.width) || 0));
  const measured = holder.box.parent ? holder.box.element : scroller();
  const before = measured.scrollWidth;
  const matters = (/** @type {Offender} */ { box }) => {
    const undo = override(box.element, { display: 'none' });
    const shrinks = measured.scrollWidth < before;
    undo();
    return shrinks;
  };
  // An inline host has no scroll width of its own.
  const hosts = open
    .filter(box => isInline(box) && box.element.localName.includes('-') && !box.element.shadowRoot && lineage(box).includes(holder.box))
    .map(box => ({ box, sealed: true, reach: holder.reach }));
  return [...owners.slice(0, MOST_TRIES), ...hosts.slice(0, MOST_TRIES)].find(matters) ?? owners[0] ?? holder;
}

/**
 * Whether a box was put where it is by its own style.
 * @param {Box} box
 */
function isShifted(box) {
  const { style } = box;
  return (
    isOutOfFlow(box) ||
    isTransformed(style) ||
    (style.position === 'relative' && parseFloat(style.left) !== 0) ||
    parseFloat(style.marginLeft) < 0 ||
    parseFloat(style.marginRight) < 0
  );
}

/**
 * @param {Box} box
 * @returns {Box[]} The children that can stretch a box. A table's are what its cells hold.
 */
function stretchers(box) {
  return box.children
    .filter(child => !isOutOfFlow(child))
    .flatMap(child => (child.style.display.startsWith('table-') ? stretchers(child) : [child]));
}

/**
 * Makes a box ask for no width at all.
 * @param {Box} box
 */
function deflate(box) {
  const { display } = box.style;
  return override(box.element, {
    contain: 'inline-size',
    width: isReplaced(box) ? '0' : 'auto',
    'min-width': '0',
    'max-width': '100%',
    flex: '0 1 auto',
    'aspect-ratio': 'auto',
    display: display.startsWith('inline') ? 'inline-block' : display === 'table' ? 'block' : display,
  });
}

/**
 * Follows a box down to the content that stretches it, by experiment: a child
 * is at fault if the overflow goes with all children deflated, and comes back
 * with that one alone.
 * @param {Box} box
 * @param {() => number} overflow
 * @returns {Box[]} The box and each such descendant, outermost first.
 */
function traceStretch(box, overflow) {
  const children = stretchers(box);
  const undo = children.map(deflate);
  let worst = { index: -1, overflow: SLACK };
  if (children.length > 0 && overflow() < SLACK) {
    const widestFirst = [...children.keys()].sort((a, b) => children[b].rect.width - children[a].rect.width);
    for (const index of widestFirst.slice(0, MOST_TRIES)) {
      undo[index]();
      const alone = overflow();
      if (alone > worst.overflow) worst = { index, overflow: alone };
      undo[index] = deflate(children[index]);
    }
  }
  undo[worst.index]?.();
  const deeper = worst.index < 0 ? [] : traceStretch(children[worst.index], overflow);
  undo.forEach((restore, index) => index !== worst.index && restore());
  return [box, ...deeper];
}

/**
 * @param {Offender} offender
 * @param {(rect: Span) => number} reach
 * @param {Box | null} [limit] An ancestor that is not to be climbed past.
 * @returns {Blame}
 */
function blame(offender, reach, limit = null) {
  if (offender.pseudo || offender.sealed) return { named: offender.box, source: offender.box, pseudo: offender.pseudo };

  // A box that only fills a parent that is too wide is not the cause.
  let top = offender.box;
  const carried = (/** @type {Box} */ box) =>
    box.parent !== null &&
    box.parent !== limit &&
    (box.frame.clipper === box.parent.frame.clipper || scrollsOnlyDown(box.parent)) &&
    reach(box.parent.rect) >= Math.max(SLACK, isInline(box.parent) ? 0 : reach(box.rect) / 2);
  const inlines = [];
  while (isInline(top) && !isShifted(top) && top.parent) {
    inlines.unshift(top);
    top = top.parent;
  }
  if (reach(top.rect) < SLACK) return choose([top, ...inlines.filter(box => box.rect.width > top.rect.width)], inlines);
  while (top.parent && carried(top)) top = top.parent;

  // Flex, grid and inline boxes share their room, so a sibling may be at fault.
  const { parent } = top;
  const shares = parent && !isShifted(top) && (/flex|grid/.test(parent.style.display) || top.style.display.startsWith('inline'));
  const watched = shares ? stretchers(parent) : [top];
  const overflow = () => watched.reduce((most, box) => Math.max(most, reach(box.element.getBoundingClientRect())), 0);
  const chain = traceStretch(shares ? parent : top, overflow);
  if (shares && chain.length > 1) return choose(chain.slice(1), []);
  return choose(chain, shares ? [top, ...watched.filter(box => box.rect.width > top.rect.width)] : []);
}

/**
 * Of several elements that each answer for the overflow, names one with an id:
 * it is the one that its author will know.
 * @param {Box[]} chain Outermost first. The last is the source.
 * @param {Box[]} bystanders Elements that stick out with it.
 * @returns {Blame}
 */
function choose(chain, bystanders) {
  const source = chain[chain.length - 1];
  const named = [...chain].reverse().concat(bystanders).find(box => stableId(box.element)) ?? source;
  return { named, source };
}
