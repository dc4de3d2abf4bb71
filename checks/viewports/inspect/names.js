// @ts-check
// Selectors that a person can paste into the browser's console.

/** Ids and classes that a library makes up anew on each load or build. */
const GENERATED = /[:«»]|^_r_|^(css|sc|jsx|svelte|ember)-?\w*\d|(?=[a-f]*\d)(?=\d*[a-f])[a-f\d]{8,}|\d{6,}/i;

/** @param {Element} element */
function stableId(element) {
  // A form's `id` property can be one of its inputs.
  const id = element.getAttribute('id') ?? '';
  return GENERATED.test(id) ? '' : id;
}

/** @param {Element} element */
function selectorStep(element) {
  const classes = [...element.classList].filter(name => /^[a-z_][\w-]*$/i.test(name) && !GENERATED.test(name));
  const step = CSS.escape(element.localName) + classes.slice(0, 2).map(name => `.${name}`).join('');
  const siblings = [...(element.parentNode?.children ?? [])];
  if (siblings.filter(sibling => sibling.matches(step)).length < 2) return step;
  const place = siblings.filter(sibling => sibling.localName === element.localName).indexOf(element) + 1;
  return `${step}:nth-of-type(${place})`;
}

/**
 * @param {Element} element
 * @returns {string} The shortest path that finds it within its document or shadow root.
 */
function localSelector(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const steps = [];
  for (let /** @type {Element | null} */ at = element; at; at = at.parentElement) {
    const id = stableId(at);
    steps.unshift(id ? `#${CSS.escape(id)}` : selectorStep(at));
    if (id || root.querySelectorAll(steps.join(' > ')).length === 1) break;
  }
  return steps.join(' > ');
}

/**
 * No selector reaches into a shadow root, so an element there goes by its own
 * id or else by its host.
 * @param {Element} element
 * @returns {{selector: string, place: string}} `place` says what the selector leaves out.
 */
function nameOf(element) {
  const root = element.getRootNode();
  const selector = localSelector(element);
  if (!(root instanceof ShadowRoot)) return { selector, place: '' };
  const host = nameOf(root.host).selector;
  return stableId(element)
    ? { selector, place: `in the shadow root of ${host}` }
    : { selector: host, place: `${selector} in its shadow root` };
}

/** @param {string} text */
function excerpt(text) {
  const letters = [...text.trim().replace(/\s+/g, ' ').slice(0, 200)];
  return letters.length > 40 ? `${letters.slice(0, 40).join('')}…` : letters.join('');
}

/** @param {string} text */
function isSelector(text) {
  try {
    document.createDocumentFragment().querySelector(text);
    return true;
  } catch {
    return false;
  }
}
