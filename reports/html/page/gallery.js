"use strict";
const PAGE = 300;
const byId = (id) => document.getElementById(id);
const cards = [...document.querySelectorAll("figure")].map((card) => [card, card.textContent.toLowerCase()]);
let room = PAGE;

function filter() {
  const words = byId("text").value.toLowerCase().split(/\s+/);
  let count = 0;
  for (const [card, text] of cards) {
    const matches = words.every((word) => text.includes(word));
    if (matches) count += 1;
    card.hidden = !matches || count > room;
  }
  byId("shown").value = `${count.toLocaleString("en")} of ${cards.length.toLocaleString("en")} files`;
  byId("more").hidden = count <= room;
}

byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("text").addEventListener("input", filter);
byId("more").addEventListener("click", () => {
  room += PAGE;
  filter();
});
byId("filters").hidden = false;
filter();
