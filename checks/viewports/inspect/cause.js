// @ts-check
// The declaration that is likely at fault, and what to write instead.

/**
 * @typedef {object} Cause
 * @property {string} css Such as "width: 600px".
 * @property {string} fix
 * @property {string} [rule] Where it was written, if that can be read.
 */

/**
 * @param {Element} element
 * @param {string} property
 * @returns {{value: string, rule: string} | undefined} The last declaration that applies, as it was written.
 */
function authored(element, property) {
  /** @type {{value: string, rule: string} | undefined} */
  let found;
  /**
   * @param {CSSStyleSheet} sheet
   * @param {CSSRuleList} rules
   */
  function search(sheet, rules) {
    for (const rule of rules) {
      if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
      if (rule instanceof CSSStyleRule) {
        const value = rule.style.getPropertyValue(property);
        if (!value || !element.matches(rule.selectorText)) continue;
        const file = sheet.href?.startsWith('http') ? ` in ${new URL(sheet.href).pathname}` : '';
        found = { value, rule: excerpt(rule.selectorText) + file };
      } else if (rule instanceof CSSGroupingRule) {
        search(sheet, rule.cssRules);
      }
    }
  }
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
    try {
      search(sheet, sheet.cssRules);
    } catch {
      // The rules of another origin's sheet cannot be read.
    }
  }
  const inline = /** @type {HTMLElement} */ (element).style.getPropertyValue(property);
  return inline ? { value: inline, rule: 'its style attribute' } : found;
}

/**
 * @param {Element} element
 * @param {string} property
 * @param {string} fix
 * @returns {Cause}
 */
function citeStyle(element, property, fix) {
  const written = authored(element, property);
  const value = written?.value ?? String(element.computedStyleMap().get(property));
  return { css: `${property}: ${excerpt(value)}`, rule: written?.rule, fix };
}

/**
 * @param {Blame} blamed
 * @param {number} room The width that there is.
 * @returns {Cause | undefined}
 */
function explain({ source, pseudo }, room) {
  if (pseudo) {
    const { width, position } = getComputedStyle(source.element, pseudo);
    return { css: `${pseudo} { position: ${position}; width: ${width} }`, fix: 'Keep it within the page, or set overflow-x: clip on its element.' };
  }
  const computed = source.element.computedStyleMap();
  const value = (/** @type {string} */ property) => String(computed.get(property));
  /** @type {Cite} */
  const cite = (property, fix) => citeStyle(source.element, property, fix);
  const parentRoom = source.parent?.element.clientWidth || room;
  const tooWide = source.rect.width > Math.min(room, parentRoom);
  return (
    (tooWide ? explainWidth(source, value, cite) : undefined) ??
    explainPlace(source, value, cite) ??
    explainWidth(source, value, cite) ??
    explainContent(source, cite)
  );
}

/** @typedef {(property: string) => string} Value */
/** @typedef {(property: string, fix: string) => Cause} Cite */

/** @type {(box: Box, value: Value, cite: Cite) => Cause | undefined} */
function explainWidth({ element, style, rect, parent }, value, cite) {
  const sets = (/** @type {string} */ property) => value(property).endsWith('px') && parseFloat(value(property)) >= parseFloat(style.width) - 1;
  if (sets('min-width')) return cite('min-width', 'Lower it, or set it only on wider screens.');
  if (sets('width')) {
    const attribute = element.getAttribute('width');
    const cause = cite('width', 'Add max-width: 100%, or give it a fluid width.');
    if (attribute && !cause.rule) return { css: `width="${excerpt(attribute)}"`, fix: 'Add max-width: 100%.' };
    if (cause.css.includes('100vw')) cause.fix = 'Use width: 100%: 100vw counts the scrollbar, and ignores margins and padding.';
    return cause;
  }
  if (sets('flex-basis') && style.flexShrink === '0') return cite('flex-basis', 'Let it shrink, with flex-shrink: 1.');
  if (value('width') === '100%' && style.boxSizing === 'content-box' && rect.width > parseFloat(style.width) + 1) {
    return { ...cite('width', 'Add box-sizing: border-box.'), css: 'width: 100% plus padding or border' };
  }
  if (/%|max-content/.test(value('width')) && value('width') !== '100%' && rect.width > (parent?.rect.width ?? 0)) {
    return cite('width', 'Add max-width: 100%.');
  }
  return undefined;
}

/** @type {(box: Box, value: Value, cite: Cite) => Cause | undefined} */
function explainPlace({ element, style }, value, cite) {
  const [start, end] = rightToLeft() ? ['right', 'left'] : ['left', 'right'];
  const hide = 'Set overflow-x: clip on its parent, or take it out with display: none or position: fixed while it is away.';
  if (element.getAnimations().length > 0 && style.animationName !== 'none') return cite('animation-name', 'Set overflow-x: clip on its parent.');
  const transform = ['transform', 'translate', 'rotate', 'scale'].find(property => value(property) !== 'none');
  if (transform) return cite(transform, hide);
  if (style.position === 'absolute' || style.position === 'relative') {
    if (parseFloat(value(end)) < 0) return cite(end, hide);
    if (value(start) !== 'auto' && parseFloat(value(start)) !== 0) return cite(start, hide);
  }
  if (parseFloat(value(`margin-${end}`)) < 0) return cite(`margin-${end}`, 'Give its parent as much padding, or drop the negative margin.');
  if (value('width') === '100%' && parseFloat(value(`margin-${start}`)) > 0) return cite(`margin-${start}`, 'Use width: auto, which leaves room for margins.');
  return undefined;
}

/** @type {(box: Box, cite: Cite) => Cause | undefined} */
function explainContent(box, cite) {
  const { element, style } = box;
  if (isReplaced(box)) return { css: `its natural width of ${Math.round(box.rect.width)}px`, fix: 'Add max-width: 100%.' };
  if (style.display.endsWith('table')) {
    return { css: `columns that need ${Math.round(box.rect.width)}px`, fix: 'Put the table in a box with overflow-x: auto.' };
  }
  if (style.display.endsWith('grid')) return cite('grid-template-columns', 'Use fewer columns on narrow screens, or minmax(0, 1fr).');
  if (style.display.endsWith('flex') && style.flexWrap === 'nowrap') return cite('flex-wrap', 'Set flex-wrap: wrap, or min-width: 0 on its items.');
  if (/^(pre|nowrap)$/.test(style.whiteSpace)) return cite('white-space', 'Let it wrap, or give it overflow-x: auto.');
  const longest = box.texts.map(text => text.data).join(' ').split(/\s+/).reduce((a, b) => (b.length > a.length ? b : a), '');
  if (longest.length * parseFloat(style.fontSize) > box.rect.width) {
    return { css: `a word of ${longest.length} characters that cannot break`, fix: 'Set overflow-wrap: anywhere.' };
  }
  return undefined;
}
