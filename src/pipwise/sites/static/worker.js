// Runs the engine. It can fetch nothing, so the page hands it every file.
const NOWHERE = "https://engine.invalid/";
const WARM = "import pipwise.sites.jobs.desk, pipwise.sites.jobs.answers, pipwise.games.slay; pipwise.solve('slay.attack').notes";
const LONGEST_PRINT = 4000;
let port, python, desk, printed;
const awaited = new Map();

async function* filesIn(pack) {
  const bytes = new Uint8Array(await new Response(pack.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  const text = (start, length) => new TextDecoder().decode(bytes.subarray(start, start + length)).split("\0")[0];
  let longName = null;
  for (let at = 0; bytes[at]; ) {
    const size = parseInt(text(at + 124, 12), 8);
    const isName = text(at + 156, 1) === "L"; // A tar file gives a long name an entry of its own.
    if (!isName) yield [longName ?? text(at, 100), bytes.subarray(at + 512, at + 512 + size)];
    longName = isName ? text(at + 512, size) : null;
    at += 512 + Math.ceil(size / 512) * 512;
  }
}

async function write(pack) {
  for await (const [name, bytes] of filesIn(pack)) {
    python.FS.mkdirTree(`/${name}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`/${name}`, bytes, { canOwn: true });
  }
}

function print(line) {
  if (printed.length < LONGEST_PRINT) printed += `${line.slice(0, LONGEST_PRINT)}\n`;
}

async function boot({ runtime, engine, rules, snapshot, large }) {
  const files = new Map();
  for await (const [name, bytes] of filesIn(runtime)) files.set(name, bytes);
  const module = (name) => import(URL.createObjectURL(new Blob([files.get(name)], { type: "text/javascript" })));
  self.fetch = async (url) => {
    const name = String(url).replace(NOWHERE, "");
    if (!files.has(name)) throw new TypeError("A rule cannot reach the network.");
    return new Response(files.get(name), { headers: { "content-type": "application/wasm" } });
  };
  self.importScripts = undefined; // Pyodide refuses a worker that has it, and a frame with no origin can start no other kind.
  const [{ loadPyodide }, made] = await Promise.all([module("pyodide.mjs"), module("pyodide.asm.mjs")]);
  printed = "";
  python = await loadPyodide({
    indexURL: NOWHERE,
    async createPyodideModule(settings) {
      const wasm = await made.default(settings);
      if (snapshot) wasm.growMemory(snapshot.size); // Pyodide would copy the snapshot into too small a memory.
      return wasm;
    },
    env: { PYTHONHASHSEED: "6640", PYTHONDONTWRITEBYTECODE: "1" },
    stdout: print,
    stderr: print,
    ...(snapshot ? { _loadSnapshot: snapshot.arrayBuffer() } : { _makeSnapshot: true }),
  });
  await write(engine);
  let fresh = null;
  if (!snapshot) {
    python.runPython(python.FS.readFile(`${python.runPython("import sysconfig; sysconfig.get_path('purelib')")}/pipwise/sites/jobs/wheels.py`, { encoding: "utf8" }));
    python.runPython(`offer_wheels(${JSON.stringify(large)}); ${WARM}`);
    fresh = python.makeMemorySnapshot();
  }
  python.FS.mkdirTree("/rules");
  await write(rules);
  python.FS.chdir("/rules");
  desk = python.runPython("import random; random.seed(); pipwise.sites.jobs.desk.Desk('/rules')");
  port.postMessage({ kind: "ready", content: fresh }, fresh ? [fresh.buffer] : []);
}

async function shelve(name, wheel) {
  const path = `/wheels/${name}.whl`;
  if (!python.FS.analyzePath(path).exists) python.FS.writeFile(path, new Uint8Array(await wheel.arrayBuffer()), { canOwn: true });
}

async function work({ request, wheels }) {
  printed = "";
  for (const [name, wheel] of wheels) await shelve(name, wheel);
  for (;;) {
    try {
      return desk.do(request, (kind, content) => port.postMessage({ kind, content, printed }));
    } catch (error) {
      if (error.type !== "WheelAwaited") throw error;
      const name = python.runPython("import sys; sys.last_exc.args[0]");
      const wheel = await new Promise((resolve) => {
        awaited.set(name, resolve);
        port.postMessage({ kind: "wheel", content: name });
      });
      await shelve(name, wheel);
    }
  }
}

async function hear({ data }) {
  try {
    if (data.boot) await boot(data.boot);
    else if (data.wheel) awaited.get(data.name)(data.wheel);
    else await work(data);
  } catch (error) {
    port.postMessage({ kind: "crashed", content: String(error?.message ?? error) });
  }
}

onmessage = ({ ports }) => {
  [port] = ports;
  port.onmessage = hear;
};
