// The address. Browsers refuse more than about a hundred changes in ten seconds, which a dragged slider can make.
{
  const SPAN = 10_000, FREE = 50, PAUSE = 400;
  let moves = 0, times = [], wanted, timer, returning, lastTop = 0;
  const forget = () => {
    clearTimeout(timer);
    wanted = timer = null;
  };
  const flush = () => {
    if (wanted && wanted !== location.pathname + location.search) {
      times.push(performance.now());
      history.replaceState(null, "", wanted);
    }
    forget();
  };
  // What the server said before it heard of the last move is not for this entry of the history.
  window.markAddress = (url, heard) => {
    if (heard !== moves) return;
    wanted = url;
    times = times.filter((time) => performance.now() - time < SPAN);
    if (times.length < FREE) flush();
    else timer ??= setTimeout(flush, PAUSE);
  };
  window.pushAddress = (url, heard) => {
    if (heard !== moves) return;
    flush();
    stopReturning();
    history.replaceState({ top: lastTop }, "");
    history.pushState(null, "", url);
  };
  // The view is drawn some time after the browser has gone back, so the browser cannot find the old place by itself.
  const stopReturning = () => clearInterval(returning);
  const returnTo = (top) => {
    stopReturning();
    const left = document.querySelector(".view > *"), began = performance.now();
    if (top) returning = setInterval(() => {
      const isDrawn = !left?.isConnected && !document.querySelector('.pane[aria-busy="true"]');
      if (isDrawn) scrollTo(0, top);
      if ((isDrawn && Math.abs(scrollY - top) < 2) || performance.now() - began > SPAN) stopReturning();
    }, 50);
  };
  addEventListener("click", () => (lastTop = scrollY), true); // By the time of pushAddress the old view has gone.
  for (const kind of ["wheel", "pointerdown", "keydown"]) addEventListener(kind, stopReturning, { passive: true });
  // The back and forward buttons move between views without loading the page again.
  addEventListener("popstate", (event) => {
    forget();
    returnTo(event.state?.top);
    emitEvent("moved", { url: location.pathname + location.search, moves: ++moves });
  });
}

// A press takes the focus from a box long before it is a click. If the page changed in between, the click would be lost.
{
  let waiting = null;
  const release = () => {
    const calls = waiting ?? [];
    waiting = null;
    for (const call of calls) call();
  };
  addEventListener("mousedown", (event) => event.button === 0 && (waiting ??= []), true);
  for (const kind of ["mouseup", "dragend", "contextmenu", "keydown"]) addEventListener(kind, release, true);
  window.afterPress = (call) => (waiting ? waiting.push(call) : call());
}

// A box that has been drawn again gets the focus back, unless the user has gone on to something else.
window.refocus = (label) => setTimeout(() => {
  if (!document.activeElement.matches("body, .view")) return;
  document.querySelector(`.view input[aria-label="${CSS.escape(label)}"]`)?.focus();
});

// Settings begin open where there is room beside the results. On a phone they do so only if one must be filled in.
new MutationObserver(() => {
  for (const details of document.querySelectorAll("details[data-opens]:not([data-opened])")) {
    details.dataset.opened = "";
    details.open = details.dataset.opens === "always" || matchMedia("(min-width: 861px)").matches;
  }
}).observe(document.documentElement, { childList: true, subtree: true });

addEventListener("DOMContentLoaded", () => {
  const [title, advice] = document.getElementById("popup").children;
  title.textContent = "Pipwise does not answer.";
  advice.textContent = "The figures no longer follow the settings. If pipwise serve has stopped, start it again.";
});
