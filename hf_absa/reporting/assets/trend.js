// The trend. Only its lines are SVG, which stretches; labels are HTML, so they keep their size on a phone and on paper.

const AXIS_TOPS = [0.004, 0.01, 0.02, 0.04, 0.08, 0.12, 0.2, 0.4, 0.6, 0.8, 1];
const AXIS_LABELS = 4;
const LINES = { neutral: 0, praise: 1, criticism: 2 }; // Each line's place among the counts.

function svgElement(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function drawTrend() {
  const topicId = byId("trend-topic").value;
  const { labels, sizes, counts, unit } = report.timeline;
  const periods = labels.slice(0, -1).map((label, index) => ({ label, size: sizes[index], counts: counts[topicId][index] }));
  const highest = Math.max(...periods.map(({ size, counts }) => size && counts[0] / size));
  const top = AXIS_TOPS.find((share) => share >= highest);
  const step = Math.ceil(periods.length / AXIS_LABELS);
  const busiest = Math.max(...periods.map(({ size }) => size));

  const columns = periods.map(({ label, size, counts: [, praise, criticise] }, index) => {
    const volume = element("i");
    volume.style.height = `${(100 * size) / busiest}%`;
    const column = element("div", element("div.volume", volume), index % step === 0 && element("span", label));
    const period = unit === "week" ? `Week of ${label}` : label;
    column.title = `${period}, ${reviewCount(size)}: ${percent(praise, size)} praise, ${percent(criticise, size)} criticise`;
    return column;
  });
  const ticks = [1, 0.75, 0.5, 0.25, 0].map((part) => element("div", element("span", `${number(100 * top * part)}%`)));
  byId("trend-chart").replaceChildren(element("div.grid", ticks), trendLines(periods, top), element("div.periods", columns));
  byId("trend-table").replaceChildren(...breakdownTable(report.timeline, topicId));
}

function trendLines(periods, top) {
  const chart = svgElement("svg", { viewBox: `0 0 ${periods.length} 100`, preserveAspectRatio: "none", "aria-hidden": true });
  for (const [tone, which] of Object.entries(LINES)) {
    const points = periods.map(({ size, counts }, index) => size && `${index + 0.5} ${100 - (100 * counts[which]) / size / top}`);
    // A period without reviews breaks the line. A step of no length, with its round cap, is a dot.
    const line = points.map((point, index) => (point ? `${points[index - 1] ? "L" : "M"}${point}` : "")).join("");
    const dots = points.map((point) => (point ? `M${point}h0` : "")).join("");
    chart.append(svgElement("path", { class: tone, d: line }), svgElement("path", { class: `${tone} dots`, d: dots }));
  }
  return chart;
}

if (report.timeline) {
  topicMenu(byId("trend-topic"), Object.keys(report.timeline.counts), drawTrend);
  drawTrend();
}
