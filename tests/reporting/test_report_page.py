import pytest
from browser import open_chromium
from report_samples import complaint, praise, review

from hf_absa.reporting import write_report

MARKUP = "</script><!--<img src=x onerror=console.log(1)>{{7*7}}"
RECORDS = [
    *[praise(shop="York", date="2024-01-15")] * 6,
    *[complaint(shop="Leeds", date="2024-09-15")] * 2,
    *[complaint("batteries", shop="Leeds", date="2024-09-15")] * 2,
    review("😀😀 The battery wasn't good for a café.", ("battery", "good", "negative"), shop="York", date=""),
]


@pytest.fixture(scope="module")
def chromium():
    with open_chromium() as browser:
        yield browser


@pytest.fixture
def open_report(chromium, tmp_path):
    """Opens a report, and afterwards checks that it logged nothing and requested nothing but itself."""
    path, events, pages = tmp_path / "report.html", [], []

    def opened(records=RECORDS, width=1280, scripts=True, **options):
        write_report(records, path, **options)
        page = chromium.new_page(viewport={"width": width, "height": 900}, java_script_enabled=scripts, offline=True)
        pages.append(page)
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda request: events.append(request.url))
        page.goto(path.as_uri())
        return page

    yield opened
    pages[0].close()
    assert events == [path.as_uri()]


def rows(page, table):
    return [row.locator("th, td").all_inner_texts() for row in page.locator(f"{table} tr").all()]


def test_the_summary_needs_no_script(open_report):
    page = open_report(scripts=False)
    assert page.locator("#overall b").all_inner_texts() == ["55%", "0%", "45%", "0%"]
    assert page.locator("#most-criticism li :is(a, b)").all_inner_texts() == ["batteries", "3", "screen", "2"]
    assert page.locator("#most-criticism .words").first.inner_text() == "awful · not good"
    assert not page.locator("#aspects").is_visible()


def test_choosing_an_aspect_changes_every_section(open_report):
    page = open_report()
    assert rows(page, "#topic-rows") == [["screen", "8", "", "6", "2"], ["batteries", "3", "", "0", "3"]]
    page.click("#most-criticism a >> text=batteries")
    assert page.locator("#topic-details .chips li").all_inner_texts() == ["awful 2", "not good 1"]
    assert page.locator("#topic-details mark").all_inner_texts() == ["batteries", "awful", "battery", "wasn't good"]
    assert rows(page, "#compare-table tbody") == [
        ["York", "7", "0%", "14%", "", "+100", "−100"],
        ["Leeds", "4", "0%", "50%", "", "−100", "−100"],
    ]
    page.click("#trend summary")
    assert rows(page, "#trend-table tbody")[1] == ["Sep 2024", "4", "0%", "50%", ""]
    assert "readable date: 1 review." in page.inner_text("#trend-note")
    assert page.inner_text("#review-status") == "3 reviews found."


def test_search_and_sort(open_report):
    page = open_report()
    page.select_option("#topic-order", "worst")
    assert page.locator("#topic-rows th").all_inner_texts() == ["batteries", "screen"]
    page.fill("#topic-search", "BATTERY")
    assert page.locator("#topic-rows th").all_inner_texts() == ["batteries"]
    page.select_option("#review-tone", label="criticise")
    assert page.inner_text("#review-status") == "5 reviews found."
    page.fill("#review-search", "cafe wasn’t")
    assert page.locator("#review-list blockquote").all_inner_texts() == [RECORDS[-1]["text"]]
    assert "sample" not in page.inner_text("#reviews")


def test_markup_stays_text_wherever_it_appears(open_report):
    record = review(f"{MARKUP} is {MARKUP}!", (MARKUP, f"{MARKUP}!", "negative"), **{MARKUP: MARKUP}) | {"id": MARKUP}
    page = open_report([record], title=MARKUP, compare=[MARKUP])
    assert page.title() == page.inner_text("h1") == page.inner_text("#topic-details h3") == MARKUP
    assert page.inner_text("#most-criticism a") == rows(page, "#compare-table")[1][0] == MARKUP
    assert page.inner_text("#review-list blockquote") == record["text"]
    assert page.locator("img").count() == 0
    assert page.get_attribute("meta[http-equiv]", "content").startswith("default-src 'none'")


def test_the_page_fits_a_phone_and_paper(open_report):
    page = open_report([*RECORDS, praise("x" * 300, shop="y" * 300)], width=360, title="z" * 100)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    assert page.is_visible("#trend-chart") and not page.is_visible("nav")


def test_a_page_with_only_unnamed_aspects_and_no_sentiment(open_report):
    page = open_report([review("Overpriced.", (None, "Overpriced", None))])
    assert page.inner_text("#topic-details .chips") == "overpriced 1"
