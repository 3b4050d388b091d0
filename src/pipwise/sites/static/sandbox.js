// Runs in a frame that has no origin and may load nothing. Its worker inherits both.
addEventListener("message", ({ source, data, ports }) => {
  if (source !== parent) return;
  const worker = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
  worker.postMessage(null, [ports[0]]);
  ports[1].onmessage = () => worker.terminate();
}, { once: true });
