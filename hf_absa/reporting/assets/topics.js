// The table of all aspects, and the details of the chosen one.

const TOPICS_AT_FIRST = 20;
const VOICES = { criticism: "Criticism", praise: "Praise", both: "Mixed", neutral: "Neither" };
// The added reviews keep an aspect with one lone complaint from heading the list.
const steadyBalance = ([discuss, praise, criticise]) => (praise - criticise) / (discuss + 10);
const TOPIC_ORDERS = {
  discussed: ([discuss]) => discuss,
  praised: ([, praise]) => praise,
  criticised: ([, , criticise]) => criticise,
  worst: (counts) => -steadyBalance(counts),
  best: steadyBalance,
};

let topicsShown = TOPICS_AT_FIRST;
let chosenTopic = topics.find((topic) => !isLeftover(topic)) ?? topics[0];

for (const topic of topics) {
  topic.searchable = folded([topic.name, ...(topic.spellings ?? []).map(([spelling]) => spelling)].join("\n"));
}

function drawTopics() {
  const query = folded(byId("topic-search").value.trim());
  const rank = TOPIC_ORDERS[byId("topic-order").value];
  const found = topics
    .filter((topic) => topic.searchable.includes(query))
    .sort((a, b) => isLeftover(a) - isLeftover(b) || rank(b.counts) - rank(a.counts));
  const shown = found.slice(0, topicsShown);
  byId("topic-rows").replaceChildren(...shown.map(topicRow));
  const unlisted = report.topicCount + report.leftovers.length - topics.length;
  byId("topic-status").textContent = [
    !found.length && "Nothing by that name.",
    shown.length < found.length && `Showing the first ${number(shown.length)}.`,
    unlisted && `The rarest ${number(unlisted)} are counted in the totals, but not listed.`,
  ]
    .filter(Boolean)
    .join(" ");
  byId("more-topics").hidden = shown.length === found.length;
}

function topicRow(topic) {
  const [discuss, praise, criticise] = topic.counts.map(number);
  const row = element(
    topic === chosenTopic ? "tr.chosen" : "tr",
    element("th", element("button", topic.name)),
    element("td", discuss),
    element("td.bar-cell", sentimentBar(topic.counts)),
    element("td", praise),
    element("td", criticise),
  );
  row.onclick = () => {
    chooseTopic(topic);
    byId("topic-rows").querySelector(".chosen button").focus({ preventScroll: true });
    byId("topic-details").scrollIntoView({ block: "nearest" });
  };
  return row;
}

function chooseTopic(topic) {
  chosenTopic = topic;
  drawTopics();
  drawDetails();
  document.dispatchEvent(new CustomEvent("topicchosen", { detail: topic.id }));
}

function drawDetails() {
  const { name, counts, spellings = [], spellingCount, voices } = chosenTopic;
  const [discuss, praise, criticise] = counts;
  const shares = praise || criticise ? ` Of those, ${percent(praise, discuss)} praise it and ${percent(criticise, discuss)} criticise it.` : "";
  const tones = Object.keys(VOICES).filter((tone) => voices?.[tone]);
  const parts = [
    element("h3", name),
    element("p", `In ${reviewCount(discuss)}, ${percent(discuss, report.reviews)} of all.${shares}`),
    sentimentBar(counts),
    spellings.some(([spelling]) => spelling !== name.toLowerCase()) && spellingList(spellings, spellingCount),
    ...tones.map((tone) => voiceSection(tone, voices[tone])),
    !voices && element("p.note", "To keep this page small, rare aspects have counts but no quotes."),
  ];
  byId("topic-details").replaceChildren(...parts.filter(Boolean));
}

function spellingList(spellings, total) {
  const listed = spellings.map(([spelling, count]) => `${spelling} (${number(count)})`).join(", ");
  const rest = total > spellings.length ? `, and ${number(total - spellings.length)} more` : "";
  return element("p.note.spellings", `Written as ${listed}${rest}.`);
}

function voiceSection(tone, { words, quotes }) {
  return element(
    `section.voice.${tone}`,
    element("h4.key", VOICES[tone]),
    element("ul.chips", words.map(([word, count]) => element("li", word, " ", element("small", number(count))))),
    quotes.map(({ id, pieces }) => quotation(pieces, `#${id}`)),
  );
}

byId("topic-search").oninput = byId("topic-order").onchange = () => {
  topicsShown = TOPICS_AT_FIRST;
  drawTopics();
};
byId("more-topics").onclick = () => {
  topicsShown += 50;
  drawTopics();
};
for (const link of document.querySelectorAll("a[data-topic]")) {
  link.onclick = (event) => {
    event.preventDefault();
    chooseTopic(topics.find((topic) => topic.id === link.dataset.topic));
    byId("topic-details").scrollIntoView({ block: "nearest" });
  };
}
drawTopics();
drawDetails();
