// Without this script the two versions stand side by side, with the changes painted.
const controls = byId("controls");

function applyControls() {
  document.body.classList.toggle("sliding", controls.elements.layout.value === "slider");
  document.body.classList.toggle("unpainted", !controls.elements.paint.checked);
}

if (controls) {
  controls.hidden = false;
  controls.addEventListener("input", applyControls);
  addEventListener("pageshow", applyControls); // a browser may restore the form
  for (const slider of all(".pair input")) {
    slider.addEventListener("input", () => slider.parentElement.style.setProperty("--split", `${slider.value}%`));
  }
}
