"use strict";
// Only so many files are laid out at a time, which keeps a report of thousands quick.
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const files = [...document.querySelectorAll(".file")].map((section) => {
  const name = section.querySelector(".name").textContent;
  const findings = [...section.querySelectorAll("article")].map((article) => ({
    article,
    text: `${name} ${article.textContent}`.toLowerCase(),
  }));
  return { section, findings };
});
let room = PAGE;

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function filter() {
  const words = byId("text").value.toLowerCase().split(/\s+/);
  const rule = byId("rule").value;
  const severities = [...document.querySelectorAll("#filters input:checked")].map((box) => box.value);
  let fileCount = 0;
  let findingCount = 0;
  for (const { section, findings } of files) {
    const before = findingCount;
    for (const { article, text } of findings) {
      const matches =
        severities.includes(article.className) &&
        (!rule || article.dataset.rule === rule) &&
        words.every((word) => text.includes(word));
      article.hidden = !matches;
      if (matches) findingCount += 1;
    }
    const hasMatch = findingCount > before;
    if (hasMatch) fileCount += 1;
    section.hidden = !hasMatch || fileCount > room;
  }
  byId("shown").value = `${counted(findingCount, "finding")} in ${counted(fileCount, "file")}`;
  byId("nothing").hidden = fileCount > 0;
  byId("more").hidden = fileCount <= room;
  byId("more").textContent = `Show more (${counted(fileCount - room, "file")} left)`;
}

byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", () => {
  room = PAGE;
  filter();
});
byId("more").addEventListener("click", () => {
  room += PAGE;
  filter();
});
// A rule is explained in place, so that the reader does not lose their spot in a long list.
document.querySelector("main").addEventListener("click", (event) => {
  if (event.target.matches("article a")) {
    event.preventDefault();
    const explanation = byId(event.target.hash.slice(1)).cloneNode(true);
    document.querySelector("dialog div").replaceChildren(...explanation.children);
    document.querySelector("dialog").showModal();
  }
});
byId("filters").hidden = false;
filter();
