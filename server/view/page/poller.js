// Keeps one call for the next frame open, for as long as the page can be seen.

/** @typedef {'replaced' | 'gone' | 'silent'} Ending `silent`: the server did not answer. */

export class Poller {
  /** The number of the latest polling loop. An earlier loop drops its answer and ends. */
  #loop = 0;
  #openCalls = 0;
  #wanted = false;
  #inView = true;
  #revision = 0;
  /** @type {{shellId?: string, resume?: boolean}} What the server has yet to be told. */
  #news = {};
  #call;
  #onFrame;
  #onEnd;

  /**
   * @param {(args: object) => Promise<FrameAnswer>} call
   * @param {(frame: Frame) => void} onFrame
   * @param {(ending: Ending) => void} onEnd
   */
  constructor(call, onFrame, onEnd) {
    this.#call = call;
    this.#onFrame = onFrame;
    this.#onEnd = onEnd;
    document.addEventListener('visibilitychange', () => this.#restart());
    new IntersectionObserver((entries) => {
      const inView = entries.at(-1)?.isIntersecting ?? true;
      if (inView === this.#inView) return;
      this.#inView = inView;
      void this.#restart();
    }).observe(document.documentElement);
  }

  /** @param {{shellId?: string, resume?: boolean}} news */
  start(news = {}) {
    Object.assign(this.#news, news);
    this.#wanted = true;
    void this.#restart();
  }

  stop() {
    this.#wanted = false;
    void this.#restart();
  }

  async #restart() {
    const loop = ++this.#loop;
    for (let failures = 0; this.#wanted && this.#inView && !document.hidden; ) {
      const overlaps = this.#openCalls++ > 0;
      const answer = await this.#call({ since: this.#revision, ...this.#news }).catch(() => undefined);
      --this.#openCalls;
      if (loop !== this.#loop) return;
      // A host may deliver two calls out of order, and this page's older call then replaces its newer one.
      if (overlaps && answer && 'ended' in answer) continue;
      // Try once more, since one failure may be the host's. Don't try further: a host may ask the person before each
      // call.
      if (!answer && ++failures < 2) continue;
      if (!answer || 'ended' in answer) {
        this.#wanted = false;
        // A new start then gets a frame at once, even if nothing has changed.
        this.#revision = 0;
        return this.#onEnd(answer?.ended ?? 'silent');
      }
      failures = 0;
      this.#news = {};
      if ('unchanged' in answer) continue;
      this.#revision = answer.revision;
      this.#onFrame(answer);
    }
  }
}
