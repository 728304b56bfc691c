from datetime import datetime, timedelta

import pytest
from report_samples import bucket_sizes, complaint, praise, report_data

from hf_absa.errors import InputError
from hf_absa.reporting import columns, write_report


def trend(folder, dates, **options):
    return bucket_sizes(report_data(folder, [praise(when=date) for date in dates], **options)["timeline"])


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-03-25", "2024/3/25", "2024-03-25T23:10:00.5-05:00", "2024-03-25 08:00", "20240325", "2024年3月25日"),
        *("25/03/2024", "3/25/24 1:05 PM", "25.03.2024", "25. 3. 2024", "03 25, 2024", "Mon 25/03/2024"),
        *("25 March 2024", "25-Mar-24", "March 25th, 2024", "25th of March, 2024", "25MAR2024", "2024-Mar-25"),
        *("Mon Mar 25 10:00:00 +0000 2024", "Reviewed on March 25, 2024", "Mon, 25 Mar 2024 10:00:00 GMT"),
        *("45376", 45376.5, 1711360800, "1711360800000", datetime(2024, 3, 25, 9)),
    ],
)
def test_spellings_of_a_date(tmp_path, spelling):
    assert trend(tmp_path, [spelling], date_column="When") == {"25 Mar 2024": 1}


@pytest.mark.parametrize(
    ("dates", "options", "expected"),
    [
        (["01/02/2024", "25/12/2024"], {}, {"Feb 2024": 1, "Dec 2024": 1}),
        (["01/02/2024", "12/25/2024"], {}, {"Jan 2024": 1, "Dec 2024": 1}),
        (["01/02/2024", "01/09/2024"], {"date_order": "day-first"}, {"Feb 2024": 1, "Sep 2024": 1}),
        (["01/02/2024", "01/09/2024"], {"date_order": "month-first"}, {"2 Jan 2024": 1, "9 Jan 2024": 1}),
        (["2024-03-06", "2024-05-05"], {}, {"4 Mar 2024": 1, "29 Apr 2024": 1}),
        (["2024-03", "April 2024"], {}, {"Mar 2024": 1, "Apr 2024": 1}),
        (["2018-05-05", "2024-12-05"], {}, {"Q2 2018": 1, "Q4 2024": 1}),
        (["2023", "2024"], {"date_column": "when"}, {"2023": 1, "2024": 1}),
        (
            ["2024-03-06", "", None, "soon", "1900-01-01", "2024-02-30"],
            {"date_column": "when"},
            {"6 Mar 2024": 1, "undated": 5},
        ),
    ],
)
def test_periods(tmp_path, dates, options, expected):
    assert trend(tmp_path, dates, **options) == expected


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/02/2024"], "which part of '01/02/2024' is the month: pass --date-order"),
        (["25/02/2024", "02/25/2024"], "has both '25/02/2024' and '02/25/2024'"),
        (["soon"], "holds 'soon' and no dates"),
    ],
)
def test_dates_are_never_guessed(tmp_path, dates, message):
    with pytest.raises(InputError, match=message):
        trend(tmp_path, dates, date_column="when")


def test_an_unclear_column_that_was_not_asked_for_costs_only_the_trend(tmp_path):
    outcome = write_report([praise(date="01/02/2024")], tmp_path / "report.html")
    assert "--date-order" in outcome.warnings[0]
    assert "There is no trend" in (tmp_path / "report.html").read_text("utf-8")


def test_columns_that_divide_the_reviews_are_compared(tmp_path):
    records = [
        (praise if number % 2 else complaint)(
            row=number,
            order_id=45000 + number,
            title=f"Title {number}",
            country="UK",
            shop=["Leeds", "York", "LEEDS ", "York"][number % 4],
            stars=["10", "2.0", "2", ""][number % 4],
            price=f"{number * 37 % 100}.5",
            app_version=f"4.2.{10 + number % 2}",
        )
        for number in range(100)
    ]
    data = report_data(tmp_path, [*records, praise(late="yes", country="UK", row=100)])
    comparisons = {comparison["column"]: comparison for comparison in data["comparisons"]}
    assert (list(comparisons), data["timeline"]) == (["shop", "stars", "price", "app_version"], None)
    assert bucket_sizes(comparisons["shop"]) == {"Leeds": 50, "York": 50, "(blank)": 1}
    assert comparisons["shop"]["counts"]["0"] == [[50, 0, 50, 0], [50, 50, 0, 0], [1, 1, 0, 0]]
    assert list(bucket_sizes(comparisons["stars"]).items()) == [("2.0", 50), ("10", 25), ("(blank)", 26)]
    assert comparisons["price"]["labels"][:2] == ["0.5 to 18.5", "19.5 to 38.5"]


def test_a_column_with_very_many_values_is_kept_only_if_asked_for_or_dated(tmp_path, monkeypatch):
    monkeypatch.setattr(columns, "_MOST_VALUES", 10)
    start = datetime(2024, 3, 5)
    records = [praise(item=f"k{number // 2}", at=start + timedelta(minutes=number)) for number in range(80)]
    data = report_data(tmp_path, records)
    assert (data["comparisons"], bucket_sizes(data["timeline"])) == ([], {"5 Mar 2024": 80})
    assert bucket_sizes(report_data(tmp_path, records, compare=["Item"])["comparisons"][0])["(10 more)"] == 20


def test_an_unknown_column_lists_the_real_ones(tmp_path):
    with pytest.raises(InputError, match="no column 'store': the columns are 'shop'"):
        report_data(tmp_path, [praise(shop="York")], compare=["store"])
