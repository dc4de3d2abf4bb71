// @ts-check
// Text above or below the screen that no scrolling brings in: a fixed dialog
// that is too tall, or a page that is held still. A script may move either, so
// the loss is never sure.

const DIALOGS = 'dialog, [role="dialog"], [role="alertdialog"], [aria-modal="true"], .modal';

/**
 * @param {Box[]} boxes
 * @returns {Defect | undefined}
 */
function describeStrandedText(boxes) {
  const dialogs = boxes.filter(box => box.frame.fixed && box.element.matches(DIALOGS) && !isUnseen(box) && fillsScreenHeight(box));
  const holders = dialogs.length > 0 ? dialogs : boxes.filter(box => box.element === overflowSource() && isHeldStill(box, boxes));
  if (holders.length === 0) return undefined;

  for (const box of boxes.filter(({ texts }) => texts.length > 0)) {
    const holder = lineage(box).find(outer => holders.includes(outer));
    const isDialog = dialogs.length > 0;
    if (!holder || isUnseen(box) || hasOwnWindow(box) || lineage(box).some(isMovingPart)) continue;
    // On a page, what lies wholly outside may be the next slide.
    if (!isDialog && (box.rect.top >= innerHeight || box.rect.bottom <= 0)) continue;
    for (const text of box.texts) {
      const lost = textLines(text).filter(line => Math.max(-line.top, line.bottom - innerHeight) > line.height * LINE_MARGIN);
      if (lost.length === 0) continue;
      const above = lost[0].top < 0;
      const { left, width } = holder.rect;
      return {
        pixels: Math.round(above ? -lost[0].top : lost[lost.length - 1].bottom - innerHeight),
        ...nameOf(holder.element),
        cause: isDialog
          ? citeStyle(holder.element, 'max-height', 'Give the dialog max-height: 100dvh and overflow-y: auto.')
          : citeStyle(holder.element, 'overflow-y', 'Let the page scroll, or give the text a pane with overflow-y: auto.'),
        text: excerpt(text.data),
        side: above ? 'top' : 'bottom',
        doubtful: true,
        area: { x: left - screenSpan().left, y: scrollY, width, height: innerHeight },
      };
    }
  }
  return undefined;
}

/**
 * Whether a dialog is open and takes most of the screen, unlike a sheet that peeks in.
 * @param {Box} box
 */
function fillsScreenHeight({ rect }) {
  const screen = screenSpan();
  const shown = Math.min(rect.bottom, innerHeight) - Math.max(rect.top, 0);
  return shown > innerHeight * 0.7 && rect.right > screen.left + 1 && rect.left < screen.right - 1;
}

/**
 * Whether the page cannot be scrolled down, and nothing lies over it to explain that.
 * @param {Box} page
 * @param {Box[]} boxes
 */
function isHeldStill(page, boxes) {
  const scrollsAsPane = /auto|scroll/.test(getComputedStyle(principal()).overflowY);
  return /hidden|clip/.test(page.style.overflowY) && !scrollsAsPane && scrollY === 0 && !boxes.some(box => box.frame.fixed || box.element.matches(DIALOGS));
}

/**
 * Whether something other than the screen decides how much of a box is shown.
 * @param {Box} box
 */
function hasOwnWindow(box) {
  for (let clipper = box.inner.clipper; clipper?.parent?.parent; clipper = clipper.frame.clipper) {
    if (clipper.element.scrollHeight > clipper.element.clientHeight) return true;
  }
  return false;
}
