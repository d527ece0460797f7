"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
// Without case and accents, so that a name matches in whichever Unicode form it is stored or typed.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const byName = new Intl.Collator("en", { numeric: true }).compare;

// The filters live in the address, so that they outlast a reload and can be passed on.
class Filters {
  constructor(onChange) {
    this.form = byId("filters");
    this.fields = all("[name]", this.form);
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", () => {
      this.save(`#${this.text}`);
      onChange();
      this.showResults();
    });
    // The bar is sticky, and must not hide what has the focus.
    const measure = () => document.body.style.setProperty("--bar", `${this.form.offsetHeight}px`);
    new ResizeObserver(measure).observe(this.form);
    document.addEventListener("focusin", ({ target }) => {
      const hidden = this.form.getBoundingClientRect().bottom - target.getBoundingClientRect().top;
      if (target.matches("main :focus-visible") && hidden > 0) scrollBy(0, -hidden - 16);
    });
    this.form.hidden = false;
    measure();
  }

  get words() {
    return folded(byId("text").value).split(/\s+/);
  }

  get text() {
    const changed = this.fields.filter((field) =>
      field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value,
    );
    const pair = (field) => [field.name, field.type === "checkbox" ? Number(field.checked) : field.value];
    return new URLSearchParams(changed.map(pair)).toString();
  }

  // While the address names a finding, the history holds them.
  save(hash) {
    history.replaceState(this.text, "", hash);
  }

  restore() {
    const values = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : (history.state ?? ""));
    this.form.reset();
    for (const field of this.fields.filter(({ name }) => values.has(name))) {
      if (field.type === "checkbox") field.checked = values.get(field.name) === "1";
      else field.value = values.get(field.name);
      if (field.selectedIndex < 0) field.selectedIndex = 0;
    }
  }

  showResults() {
    const { top } = document.querySelector("main").getBoundingClientRect();
    if (top < this.form.offsetHeight || top > innerHeight * 0.7) scrollBy(0, top - this.form.offsetHeight);
  }
}

// Shows a picture large, with its caption, and steps to the others.
function enablePictures(viewer) {
  let current;
  function show(picture) {
    current = picture;
    const image = Object.assign(new Image(), { src: picture.src, alt: picture.alt });
    const caption = picture.closest("figure").querySelector("figcaption")?.cloneNode(true) ?? "";
    viewer.querySelector("b").textContent = image.alt;
    viewer.querySelector("div").replaceChildren(image, caption);
  }
  function step(by) {
    const pictures = all(".zoom").filter((picture) => picture.offsetParent);
    show(pictures.at((pictures.indexOf(current) + by) % pictures.length));
  }
  document.addEventListener("click", ({ target }) => {
    if (target.matches(".zoom")) {
      show(target);
      viewer.showModal();
      viewer.querySelector("button:last-child").focus();
    } else if (target.matches("#viewer [value]")) step(Number(target.value));
    else if (target.matches("dialog, #viewer img")) target.closest("dialog").close();
  });
  document.addEventListener("keydown", (event) => {
    if (event.target.matches(".zoom") && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      event.target.click();
    }
  });
  viewer.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") step(key === "ArrowLeft" ? -1 : 1);
  });
  viewer.addEventListener("close", () => current.focus());
}

addEventListener("beforeprint", () => {
  const closed = all("details:not([open])");
  for (const details of closed) details.open = true;
  for (const image of all("img[loading]")) image.loading = "eager";
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
if (byId("viewer")) enablePictures(byId("viewer"));
document.body.classList.add("live");
