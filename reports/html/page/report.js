// Only so many files are laid out at a time, which keeps a report of thousands quick.
const PAGE = 100;
const files = all(".file").map((section, rank) => {
  const name = section.querySelector(".name").textContent;
  const findings = all("article", section).map((article) => ({
    article,
    text: folded(`${name} ${article.querySelector(".words").textContent}`),
  }));
  return { section, name, rank, findings };
});
const ORDERS = {
  "": (a, b) => a.rank - b.rank,
  name: (a, b) => byName(a.name, b.name),
  findings: (a, b) => b.findings.length - a.findings.length || a.rank - b.rank,
};
let room = PAGE;
let order = "";

function entryFor(section, name, count) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const worst = section.querySelector("article:not([hidden])");
  const button = make("button", { type: "button", className: worst.className, title: name });
  button.append(make("span", { textContent: name.split("/").at(-1) }), make("small", { textContent: count }));
  button.addEventListener("click", () => {
    section.scrollIntoView();
    worst.querySelector("a").focus({ preventScroll: true });
  });
  const item = make("li");
  item.append(button);
  return item;
}

function update() {
  if (order !== byId("sort").value) {
    order = byId("sort").value;
    for (const { section } of files.sort(ORDERS[order])) byId("files").append(section);
  }
  const { words } = filters;
  const rule = byId("rule").value;
  const onlyFixable = byId("fixable")?.checked;
  const severities = all("#filters :checked").map((box) => box.name);
  const rulesShown = new Set();
  const entries = [];
  let fileCount = 0;
  let findingCount = 0;
  for (const { section, name, findings } of files) {
    const before = findingCount;
    for (const { article, text } of findings) {
      const matches =
        severities.includes(article.className) &&
        (!rule || article.dataset.rule === rule) &&
        (!onlyFixable || article.dataset.fix) &&
        words.every((word) => text.includes(word));
      article.hidden = !matches;
      if (matches) {
        findingCount += 1;
        rulesShown.add(`rule-${article.dataset.rule}`);
      }
    }
    section.hidden = findingCount === before;
    if (!section.hidden) fileCount += 1;
    section.classList.toggle("later", fileCount > room);
    if (!section.hidden && fileCount <= room) entries.push(entryFor(section, name, findingCount - before));
  }
  byId("file-list").replaceChildren(...entries);
  for (const button of all("#rule-list button")) button.ariaPressed = button.value === rule;
  for (const section of all("footer section")) section.hidden = !rulesShown.has(section.id);
  document.querySelector("footer").hidden = fileCount === 0;
  byId("shown").value = `${counted(findingCount, "finding")} in ${counted(fileCount, "file")}`;
  byId("nothing").hidden = fileCount > 0;
  byId("more").hidden = fileCount <= room;
  byId("more").textContent = `Show more (${counted(fileCount - room, "file")} left)`;
}

function markLinked(article) {
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  article.setAttribute("aria-current", "location");
}

// The address has either filters, or a finding that must be shown whatever the filters and the page.
function followAddress() {
  filters.restore();
  update();
  const linked = byId(location.hash.slice(1));
  if (!linked?.matches("article")) return;
  if (linked.hidden) filters.form.reset();
  room = Math.max(room, files.findIndex(({ section }) => section.contains(linked)) + PAGE);
  update();
  markLinked(linked);
  linked.scrollIntoView();
}

const filters = new Filters(() => {
  room = PAGE;
  update();
});
byId("more").addEventListener("click", () => {
  const next = document.querySelector(".later:not([hidden])");
  room += PAGE;
  update();
  next.querySelector("article:not([hidden]) a").focus();
});
byId("files").addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches(".link")) {
    event.preventDefault();
    filters.save(target.hash);
    markLinked(target.closest("article"));
  } else if (target.matches(".rule")) {
    // A rule is explained in place, so that the reader does not lose their spot in a long list.
    event.preventDefault();
    const explanation = byId(target.hash.slice(1)).cloneNode(true);
    document.querySelector("#explanation div").replaceChildren(...explanation.children);
    byId("explanation").showModal();
  }
});
for (const button of all("#rule-list button")) {
  button.addEventListener("click", () => {
    byId("rule").value = byId("rule").value === button.value ? "" : button.value;
    filters.form.dispatchEvent(new Event("input"));
  });
}
document.querySelector("nav").hidden = false;
addEventListener("hashchange", followAddress);
followAddress();
