// The data, and the pieces that every section draws with. Text only ever enters the page as text nodes.

const report = JSON.parse(byId("report-data").textContent);
const topics = Object.entries(report.topics).map(([id, topic]) => ({ id, ...topic }));
const ALL = "all";
const isLeftover = (topic) => report.leftovers.includes(Number(topic.id));

document.body.classList.add("scripted");

function byId(id) {
  return document.getElementById(id);
}

/** Makes an element from a name such as "p.note". Children are nodes or text; empty ones are skipped. */
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  node.append(...children.flat().filter(Boolean));
  return node;
}

const number = (value) => value.toLocaleString("en");
const reviewCount = (count) => `${number(count)} review${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

function percent(part, whole) {
  if (!whole) return "–";
  const value = (100 * part) / whole;
  return part && value < 0.1 ? "<0.1%" : `${value.toFixed(part && value < 10 ? 1 : 0)}%`;
}

/** Draws how the reviews that discuss something divide. `whole` is the count that fills the bar. */
function sentimentBar([discuss, praise, criticise, both], whole = discuss) {
  const parts = {
    praise: praise - both,
    both,
    criticism: criticise - both,
    neutral: discuss - praise - criticise + both,
  };
  const bar = element("div.bar");
  bar.role = "img";
  bar.title = `${reviewCount(discuss)}: ${number(praise)} praise, ${number(criticise)} criticise, ${number(both)} do both`;
  for (const [tone, count] of Object.entries(parts)) {
    if (count) bar.appendChild(element(`i.${tone}`)).style.width = `${(100 * count) / whole}%`;
  }
  return bar;
}

function quotation(pieces, caption) {
  const marked = (piece) => Object.assign(element("mark", piece[0]), { className: piece[1] });
  const text = element("blockquote", pieces.map((piece) => (typeof piece === "string" ? piece : marked(piece))));
  text.dir = "auto";
  return element("figure", text, element("figcaption", caption));
}

/** Fills a menu with topics, and makes it follow the topic whose details the reader opens. */
function topicMenu(menu, ids, redraw) {
  const option = (id) => new Option(report.topics[id].name, id);
  menu.append(new Option("anything", ALL), ...ids.filter((id) => id in report.topics).map(option));
  menu.onchange = redraw;
  document.addEventListener("topicchosen", ({ detail: id }) => {
    menu.value = ids.includes(id) ? id : ALL;
    redraw();
  });
}
