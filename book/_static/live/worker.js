// Python, off the page's thread. python.js sends the files' addresses, and then requests.

const tell = (news) => postMessage(news);
const crash = (error) => tell({ kind: "crash", text: String(error?.message ?? error) });
const plainFetch = fetch;

async function checkedFetch(...request) {
  const response = await plainFetch(...request);
  if (!response.ok) throw new Error(`${response.url.split("/").pop()}: error ${response.status}`);
  return response;
}

/** Returns a function that reads along with a response, and reports how much of `total` has arrived. */
function counter(kind, total) {
  let arrived = 0;
  let percent = 0;
  return async (response) => {
    const reader = response.clone().body.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      arrived += part.value.length;
      const now = Math.min(100, Math.floor((100 * arrived) / total));
      if (now > percent) tell({ kind, percent: (percent = now) });
    }
  };
}

/** Report how much of `total` has arrived, including what Pyodide fetches for itself. */
function watchDownloads(total) {
  const count = counter("loading", total);
  self.fetch = async (...request) => {
    try {
      const response = await checkedFetch(...request);
      count(response).catch(crash);
      return response;
    } catch (error) {
      crash(error); // Pyodide would only log this, and wait for ever
      throw error;
    }
  };
}

/** Python cannot wait for a promise, so its small files come by a blocking request. */
function downloadNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? request.response : undefined;
}

async function load({ large, code, bytes }) {
  watchDownloads(bytes);
  const archives = [`${large}packages.zip`, code].map(async (url) => (await fetch(url)).arrayBuffer());
  const scripts = ["pyodide.js", "pyodide.asm.js", "loops.js"].map((name) => import(large + name));
  const [{ loadPyodide }, module, { replaceLoops }] = await Promise.all(scripts);
  const lockFileContents = await (await fetch(`${large}pyodide-lock.json`)).text();
  const pyodide = await loadPyodide({ indexURL: large, createPyodideModule: module.default, lockFileContents });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  const unpack = (archive) => pyodide.unpackArchive(archive, "zip", { extractDir });
  for (const archive of archives) unpack(await archive);
  const { prepare, answer } = pyodide.pyimport("inpage.requests");
  const { sortRows } = await replaceLoops(pyodide);
  pyodide.pyimport("inpage.sorting").install(sortRows);
  prepare((name) => downloadNow(new URL(name, code)));
  return { files: pyodide.FS, unpack, answer, startPlots: pyodide.pyimport("inpage.pictures").start };
}

/** Resolves to matplotlib's archive and an edition's words for figures, or to an error. */
async function downloadPlots({ large, words }) {
  try {
    const response = await checkedFetch(`${large}plots.zip`);
    await counter("loading plots", Number(response.headers.get("Content-Length")) || Infinity)(response);
    return { archive: await response.arrayBuffer(), words: words ? await (await checkedFetch(words)).text() : "" };
  } catch (error) {
    return { error };
  }
}

let loaded, plots, plotsStarted;

/** Resolves to whether matplotlib is ready. */
async function startPlots(python, files) {
  if (plotsStarted) return true;
  tell({ kind: "loading plots", percent: 0 });
  const { archive, words, error } = await (plots ??= downloadPlots(files));
  if (error) {
    plots = undefined; // so that the next request tries again
    tell({ kind: "no plots", text: error.message });
    return false;
  }
  tell({ kind: "loading plots", percent: 100 });
  python.unpack(archive);
  python.startPlots(words);
  tell({ kind: "ready" });
  return (plotsStarted = true);
}

// `draws` says that the request will need matplotlib, which can then load beside Python.
onmessage = async ({ data: { files, task, details, upload, draws } }) => {
  try {
    loaded ??= load(files);
    if (draws) plots ??= downloadPlots(files);
    const python = await loaded;
    tell({ kind: "ready" });
    if (upload) python.files.writeFile(upload.path, new Uint8Array(await upload.blob.arrayBuffer()));
    const ask = () => python.answer(JSON.stringify([task, details]), (news) => tell(JSON.parse(news)));
    let answer = draws ? undefined : ask();
    if (answer === undefined) {
      if (!(await startPlots(python, files))) return;
      tell({ kind: "again" });
      answer = ask();
    }
    tell({ kind: "answer", value: JSON.parse(answer) });
  } catch (error) {
    crash(error);
  }
};
