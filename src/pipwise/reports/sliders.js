// Shows the figures that were worked out for the sliders' setting. It computes none of its own.
const section = document.getElementById("sliders");
const stops = JSON.parse(section.querySelector("[data-stops]").dataset.stops);
const sliders = [...section.querySelectorAll(".slider")].map((root) => ({
  input: root.querySelector("input"),
  output: root.querySelector("output"),
  rows: [...root.querySelectorAll("tbody tr")],
}));

function stopAt(places) {
  return stops[places.reduce((index, place, at) => index * sliders[at].rows.length + place, 0)];
}

function show() {
  const places = sliders.map(({ input }) => input.valueAsNumber);
  const [, figure, sentence] = stopAt(places);
  section.querySelector(".figure").textContent = figure;
  section.querySelector(".sentence").textContent = sentence;
  sliders.forEach(({ input, output, rows }, at) => {
    output.textContent = input.ariaValueText = rows[places[at]].cells[0].textContent;
    rows.forEach((row, place) => {
      const [length, rowFigure] = stopAt(places.with(at, place));
      row.classList.toggle("here", place === places[at]);
      row.cells[1].textContent = rowFigure;
      row.querySelector(".bar").style.width = `${100 * length}%`;
    });
  });
}

for (const { input } of sliders) {
  input.hidden = false;
  input.addEventListener("input", show);
}
addEventListener("pageshow", show); // A browser may put the sliders back where they were before a reload.
