// @ts-check

/**
 * @typedef {object} Timer
 * @property {number} due Page time at which it fires.
 * @property {() => void} run
 * @property {number} [period] Set if it repeats.
 * @property {number} depth How many timers in a row led to it.
 */

/**
 * Replaces the page's timers and clocks with ones that move only when the gate
 * says so. It runs before any script of the page.
 *
 * Chromium's virtual time would do the same, but it stalls on a long poll and
 * leaves animation frames on the real clock.
 *
 * @param {number} replay Unless zero, the date at which the page starts. A replay
 *   also takes no short cuts, so that even a carousel stops on the same slide.
 */
function installClock(replay) {
  if (window !== window.top) return;

  const FRAME_MS = 32;
  // Every reading moves the clock a little, or a busy-wait would never end.
  const READING_MS = 0.01;
  // A request that has been made more often than this is polling.
  const POLLS = 3;
  // A page may post messages to itself for ever.
  const MOST_QUEUED_TASKS = 1000;

  // The page may replace any of these later.
  const { Date: RealDate, Promise, MessageChannel, reportError } = window;
  const realFrame = requestAnimationFrame.bind(window);
  const realTimeout = setTimeout.bind(window);

  const scriptless = matchMedia('(scripting: none)').matches;
  const epoch = replay || RealDate.now();
  let now = 0;
  let lastId = 0;
  let depth = 0;
  /** @type {Map<number, Timer>} */
  const timers = new Map();
  /** @type {Map<string, number>} */
  const requestCounts = new Map();
  let requested = false;
  let polls = 0;
  /** @type {Set<ShadowRoot>} */
  const shadowRoots = new Set();
  /** @type {WeakSet<Animation>} */
  const held = new WeakSet();
  let observed = false;
  let queued = false;
  let tasksLeft = 0;

  let reading = 0;
  const read = () => (reading = Math.max(now, reading + READING_MS));

  /**
   * @param {() => void} run
   * @param {number} delay
   * @param {number} [period]
   */
  function schedule(run, delay, period) {
    timers.set(++lastId, { due: now + delay, run, period, depth: depth + 1 });
    return lastId;
  }

  /** @param {boolean} repeats */
  const timerFunction = repeats =>
    /** @type {(handler: TimerHandler, delay?: number, ...args: unknown[]) => number} */
    (handler, delay, ...args) => {
      const run = typeof handler === 'function' ? () => handler.apply(window, args) : () => realTimeout(handler);
      // Browsers slow a chain of timers to 4 ms, or time would never pass.
      const wait = Math.max(Number(delay) | 0, repeats || depth > 4 ? 4 : 0);
      return schedule(run, wait, repeats ? wait : undefined);
    };

  function replaceTimers() {
    const cancel = (/** @type {unknown} */ id) => void timers.delete(Number(id));
    const untilFrame = () => FRAME_MS - (now % FRAME_MS);
    Object.assign(window, {
      setTimeout: timerFunction(false),
      setInterval: timerFunction(true),
      requestAnimationFrame: (/** @type {FrameRequestCallback} */ step) => schedule(() => step(read()), untilFrame()),
      requestIdleCallback: (/** @type {IdleRequestCallback} */ work) =>
        schedule(() => {
          const end = read() + FRAME_MS;
          work({ didTimeout: false, timeRemaining: () => Math.max(0, end - read()) });
        }, untilFrame()),
      clearTimeout: cancel,
      clearInterval: cancel,
      cancelAnimationFrame: cancel,
      cancelIdleCallback: cancel,
    });
  }

  function replaceClocks() {
    const date = () => Math.floor(epoch + read());
    performance.now = read;
    RealDate.now = date;
    window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
      construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [date()], subclass),
      apply: () => new RealDate(date()).toString(),
    });
    if (replay) {
      let seed = 1;
      Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    }
  }

  /**
   * @param {unknown} address
   * @param {unknown} body
   */
  function noteRequest(address, body) {
    // Polls differ in their counters and timestamps.
    const key = `${address} ${typeof body === 'string' ? body : ''}`.replace(/[\d.]+/g, '');
    const count = (requestCounts.get(key) ?? 0) + 1;
    requestCounts.set(key, count);
    if (count > POLLS && !replay) polls++;
    else requested = true;
  }

  /**
   * Calls `after` with the arguments and result of each call of a method.
   * @param {any} owner
   * @param {string} name
   * @param {(args: any[], result: any) => void} after
   */
  function spy(owner, name, after) {
    owner[name] = new Proxy(owner[name], {
      apply(method, self, args) {
        const result = Reflect.apply(method, self, args);
        after(args, result);
        return result;
      },
    });
  }

  function watchPage() {
    spy(window, 'fetch', ([input, init], /** @type {Promise<Response>} */ answer) => {
      noteRequest(input?.url ?? input, init?.body);
      // A request whose body nobody reads is never seen to end.
      answer.then(response => response.clone().body?.pipeTo(new WritableStream())).catch(() => {});
    });
    spy(XMLHttpRequest.prototype, 'open', ([, address]) => noteRequest(address, ''));
    // React and its like queue their work as messages, each of which may post the next.
    spy(MessagePort.prototype, 'postMessage', () => (queued = true));
    addEventListener('message', () => (queued = true));
    spy(Element.prototype, 'attachShadow', (_, root) => shadowRoots.add(root));
    for (const observer of [IntersectionObserver, ResizeObserver]) {
      spy(observer.prototype, 'observe', () => (observed = true));
    }
  }

  const channel = new MessageChannel();
  const postUnwatched = channel.port2.postMessage.bind(channel.port2);
  const nextTask = () =>
    new Promise(resolve => {
      channel.port1.onmessage = resolve;
      postUnwatched(null);
    });

  /**
   * Lets promises and queued work run, as they do between two timers.
   * @returns {Promise<boolean>} Whether the page had queued any.
   */
  async function finishWork() {
    let worked = false;
    await nextTask();
    while (queued && tasksLeft-- > 0) {
      queued = false;
      worked = true;
      await nextTask();
      // Messages of two ports are not always delivered in the order of posting.
      if (!queued) await nextTask();
    }
    return worked;
  }

  /** Lets the browser draw, which is when it tells observers and listeners. */
  const nextFrame = () => new Promise(resolve => realFrame(() => resolve(finishWork())));

  /** @returns {boolean} Whether an animation was ended. */
  function settleAnimations() {
    let ended = false;
    for (const root of [document, ...shadowRoots]) {
      for (const animation of root.getAnimations()) {
        if (animation.playState !== 'running' || animation.timeline !== document.timeline) continue;
        if (animation.playbackRate !== 0 && Number.isFinite(animation.effect?.getComputedTiming().endTime)) {
          animation.finish();
          ended = true;
        } else if (!held.has(animation)) {
          held.add(animation);
          animation.playbackRate = 0;
          animation.currentTime = 0;
        }
      }
    }
    return ended;
  }

  /**
   * Settles animations, and lets the browser draw if the page would hear of it.
   * @param {boolean} anyway
   * @returns {Promise<boolean>} Whether it drew.
   */
  async function draw(anyway) {
    const needed = settleAnimations() || observed || anyway;
    observed = false;
    if (needed) await nextFrame();
    return needed;
  }

  /**
   * Fires the earliest timer that is due by a time.
   * @param {number} until
   * @returns {boolean} Whether there was one.
   */
  function fireNext(until) {
    /** @type {[number, Timer] | undefined} */
    let first;
    for (const entry of timers) {
      if (entry[1].due <= until && (!first || entry[1].due < first[1].due)) first = entry;
    }
    if (!first) return false;
    const [id, timer] = first;
    now = Math.max(now, timer.due);
    if (timer.period) timer.due = now + timer.period;
    else timers.delete(id);
    depth = timer.depth;
    const pollsBefore = polls;
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
    // One poll in a span shows as much as a hundred.
    if (polls > pollsBefore && timer.period) timer.due = Math.max(timer.due, until + 1);
    return true;
  }

  /** A refresh tag runs on the browser's clock, so it gets a timer on this one. */
  function adoptRefreshTag() {
    const content = document.querySelector('meta[http-equiv="refresh" i]')?.getAttribute('content') ?? '';
    const [, seconds, target] = /^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(content) ?? [];
    if (target) schedule(() => location.replace(target), Number(seconds) * 1000);
  }

  /**
   * Runs the timers of a span of time. It stops early at a new request, which
   * must be answered before any time-out that guards it.
   * @param {number} span
   * @param {boolean} toTheEnd Stop for nothing.
   * @returns {Promise<{left: number, busy: boolean}>} `busy` asks for another call.
   */
  async function advance(span, toTheEnd) {
    // In a sandboxed page no callback runs, not even the gate's.
    if (scriptless) return { left: 0, busy: settleAnimations() };
    const until = now + span;
    requested = false;
    polls = 0;
    tasksLeft = MOST_QUEUED_TASKS;
    // Work that never ends is not waited for.
    let fired = (await finishWork()) && !queued;
    if (replay) await draw(true);
    while ((toTheEnd || !requested) && fireNext(until)) {
      fired = true;
      await finishWork();
      depth = 0;
      if (replay) await draw(false);
    }
    // Layout starts the requests for fonts and background images.
    document.documentElement?.getBoundingClientRect();
    const drawn = await draw(false);

    // Time is kept back while something may yet set a timer.
    const busy = (fired || drawn || requested) && !toTheEnd;
    if (!busy || (polls > 0 && !requested)) now = Math.max(now, until);
    return { left: Math.max(0, until - now), busy };
  }

  replaceTimers();
  replaceClocks();
  watchPage();
  addEventListener('load', adoptRefreshTag);
  Object.defineProperty(window, Symbol.for('gauntlet.clock'), { value: advance });
}
