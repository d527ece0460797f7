const PAGE = 300;
const cards = all("main figure").map((card, number) => ({
  card,
  number,
  rank: Number(card.dataset.rank),
  text: folded(card.textContent),
  rules: all(".rules li", card).map((item) => item.textContent),
}));
let room = PAGE;
let order = "";

function update() {
  if (order !== (byId("sort")?.value ?? "")) {
    order = byId("sort").value;
    cards.sort((a, b) => (order ? a.rank - b.rank : a.number - b.number));
    for (const { card } of cards) document.querySelector("main").append(card);
  }
  const { words } = filters;
  const rule = byId("rule")?.value;
  const onlyFaulty = byId("faulty")?.checked;
  let count = 0;
  for (const { card, text, rules } of cards) {
    const matches =
      (!onlyFaulty || rules.length > 0) &&
      (!rule || rules.includes(rule)) &&
      words.every((word) => text.includes(word));
    if (matches) count += 1;
    card.hidden = !matches;
    card.classList.toggle("later", count > room);
  }
  byId("shown").value = `${count.toLocaleString("en")} of ${counted(cards.length, "file")}`;
  byId("nothing").hidden = count > 0;
  byId("more").hidden = count <= room;
}

function followAddress() {
  filters.restore();
  update();
}

const filters = new Filters(() => {
  room = PAGE;
  update();
});
byId("more").addEventListener("click", () => {
  room += PAGE;
  update();
});
addEventListener("hashchange", followAddress);
followAddress();
