// Search in the reviews that the page holds: all of them, or a sample.

const REVIEWS_AT_FIRST = 6;
const TOPICS_IN_MENU = 500;
const captionSources = [report.timeline, ...report.comparisons].filter(Boolean);
let reviewsShown = REVIEWS_AT_FIRST;

function reviewCaption({ id, buckets }) {
  const fact = (bucket, index) => `${captionSources[index].column}: ${captionSources[index].labels[bucket]}`;
  return [`#${id}`, ...buckets.map(fact)].join(" · ");
}

function searchableText(review) {
  // Folded at the first search, so that opening the page does not wait for it.
  review.searchable ??= folded(review.pieces.map((piece) => (typeof piece === "string" ? piece : piece[0])).join(""));
  return review.searchable;
}

function drawReviews() {
  const words = folded(byId("review-search").value).split(/\s+/).filter(Boolean);
  const topicId = byId("review-topic").value;
  const wanted = Number(byId("review-tone").value);
  const hasTone = (tone) => tone !== undefined && (tone & wanted) === wanted;
  const isAbout = ({ tones }) => (topicId === ALL ? !wanted || Object.values(tones).some(hasTone) : hasTone(tones[topicId]));
  const found = report.sample.filter((review) => isAbout(review) && words.every((word) => searchableText(review).includes(word)));

  byId("review-status").textContent = `${reviewCount(found.length)} found.`;
  byId("review-list").replaceChildren(...found.slice(0, reviewsShown).map((review) => quotation(review.pieces, reviewCaption(review))));
  byId("more-reviews").hidden = found.length <= reviewsShown;
}

function searchAgain() {
  reviewsShown = REVIEWS_AT_FIRST;
  drawReviews();
}

topicMenu(byId("review-topic"), topics.slice(0, TOPICS_IN_MENU).map(({ id }) => id), searchAgain);
byId("review-search").oninput = byId("review-tone").onchange = searchAgain;
byId("more-reviews").onclick = () => {
  reviewsShown += 20;
  drawReviews();
};
drawReviews();
