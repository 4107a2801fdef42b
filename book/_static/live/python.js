// The page's end of the worker: it takes one request at a time, and can always be stopped.
import { words } from "./cell-words.js";

/** Python gave no answer. The message is for the reader. */
export class Interrupted extends Error {}

export class Python {
  #files;
  #worker = null;
  #ready = false;
  #queue = [];

  constructor(files) {
    this.#files = files;
  }

  /** `on.status(text, percent)` hears of waiting and loading, and `on.news` of the work. `on.name` names the cell. */
  ask(request, on) {
    return new Promise((resolve, reject) => {
      this.#queue.push({ request, on, resolve, reject });
      if (this.#queue.length === 1) this.#next();
      else on.status(words.waiting(this.#queue[0].on.name));
    });
  }

  /** A busy worker hears nothing, so it is ended. The next request starts another. */
  stop(reason = words.stopped) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const job of this.#queue.splice(0)) job.reject(new Interrupted(reason));
  }

  #next() {
    const [job] = this.#queue;
    if (!job) return;
    if (!this.#worker) {
      const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
      worker.onerror = ({ message }) => worker === this.#worker && this.#hear({ kind: "crash", text: message });
      [this.#worker, this.#ready] = [worker, false];
      job.on.status(words.loading, 0);
    }
    this.#worker.postMessage({ files: this.#files, ...job.request });
  }

  #hear(news) {
    const [job] = this.#queue;
    if (news.kind === "crash") {
      this.stop((this.#ready ? words.crashed : words.notLoaded)(news.text ?? "worker.js"));
    } else if (news.kind === "no plots") {
      this.#queue.shift().reject(new Interrupted(words.plotsNotLoaded(news.text)));
      this.#next();
    } else if (news.kind === "loading plots") {
      if (this.#ready) job?.on.status(news.percent < 100 ? words.loadingPlots : words.startingPlots, news.percent);
    } else if (news.kind === "loading") {
      if (!this.#ready) job.on.status(news.percent < 100 ? words.loading : words.starting, news.percent);
    } else if (news.kind === "ready") {
      this.#ready = true;
      job.on.status(words.running);
    } else if (news.kind === "answer") {
      this.#queue.shift().resolve(news.value);
      this.#next();
    } else {
      job?.on.news?.(news);
    }
  }
}
