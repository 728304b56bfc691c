// Comparison by a column: one row for each of its values.

const BALANCE_COLUMNS = 6;
const FEW_REVIEWS = 5;

/** Makes the table that comparison and trend share. `extra` lists topics that get a column with their balance. */
function breakdownTable({ column, labels, sizes, counts }, topicId, extra = []) {
  const widest = topicId === ALL ? 1 : Math.max(...sizes.map((size, row) => size && counts[topicId][row][0] / size));
  const head = element(
    "tr",
    element("th", column),
    ["Reviews", "Praise", "Criticise"].map((label) => element("th", label)),
    element("th.bar-cell", "Sentiment"),
    extra.map((topic) => element("th.balance", topic.name)),
  );
  const rows = labels.map((label, row) => {
    const [, praise, criticise] = counts[topicId][row];
    return element(
      "tr",
      element("th", label),
      element("td", number(sizes[row])),
      element("td", percent(praise, sizes[row])),
      element("td", percent(criticise, sizes[row])),
      element("td.bar-cell", sentimentBar(counts[topicId][row], sizes[row] * widest)),
      extra.map((topic) => balanceCell(counts[topic.id][row])),
    );
  });
  return [element("thead", head), element("tbody", rows.filter((_, row) => sizes[row]))];
}

function balanceCell([discuss, praise, criticise]) {
  if (!discuss) return element("td.balance.few", "–");
  const balance = Math.round((100 * (praise - criticise)) / discuss);
  const tone = discuss < FEW_REVIEWS ? "few" : balance < 0 ? "criticism" : "praise";
  const sign = ["−", "", "+"][Math.sign(balance) + 1];
  const cell = element(`td.balance.${tone}`, `${sign}${Math.abs(balance)}`);
  cell.style.setProperty("--strength", `${Math.abs(balance) / 2}%`);
  cell.title = `${reviewCount(discuss)}: ${number(praise)} praise, ${number(criticise)} criticise`;
  return cell;
}

function drawComparison() {
  const comparison = report.comparisons[byId("compare-column").value];
  const leading = topics.filter((topic) => !isLeftover(topic)).slice(0, BALANCE_COLUMNS);
  byId("compare-table").replaceChildren(...breakdownTable(comparison, byId("compare-topic").value, leading));
}

if (report.comparisons.length) {
  byId("compare-column").append(...report.comparisons.map(({ column }, index) => new Option(column, index)));
  byId("compare-column").onchange = drawComparison;
  topicMenu(byId("compare-topic"), Object.keys(report.comparisons[0].counts), drawComparison);
  drawComparison();
}
