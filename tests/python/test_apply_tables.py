"""Known tables, written in every dialect and then spoilt: each reads rightly or is refused."""

import csv
import io
import random
import re
from dataclasses import dataclass, replace

import pytest

from warpladder._commands.apply import files
from warpladder._commands.apply.text.layout import Layout
from warpladder._system.errors import UnusableError

SEEDS = range(250)
DIALECTS = [(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), ("|", "."), (" ", ".")]
LABELS = ["Oslo", "Lima", "Kyoto", "Accra", "Perth", "Quito", "Riga", "Tunis", "Hanoi", "Nice"]
TITLES = ["Rainfall", "Rainfall by station in 2024", "Draft; second try, unchecked"]
SUMMARIES = ["Total", "SUBTOTAL", "Grand total:", "Mean", "average", "Summe", "Moyenne", "Итого"]


@dataclass
class Table:
    """`rows` are cells of text, and `header` is one's index. The last column holds `values`."""

    rows: list
    values: list
    separator: str
    decimal: str
    chance: random.Random
    layout: Layout
    header: int = 0

    def number(self, value):
        return str(value).replace(".", self.decimal)

    def text(self):
        file = io.StringIO()
        quoting = self.chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        ending = self.chance.choice(["\n", "\r\n", "\r"])
        writer = csv.writer(file, delimiter=self.separator, quoting=quoting, lineterminator=ending)
        writer.writerows(self.rows)
        return file.getvalue().encode(self.chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def clean_table(seed):
    chance = random.Random(seed)
    column = chance.choice(["3", "depth", "DEPTH"])
    table = Table(
        [["town", "rain", "depth"]], [], *chance.choice(DIALECTS), chance, Layout((column,))
    )
    scale = chance.choice([1, 100])
    for label in chance.sample(LABELS, chance.randint(3, 9)):
        rain, depth = (chance.randint(500, 9999) for _ in range(2))
        table.values.append(depth if scale == 1 else depth / scale)
        table.rows.append([label, table.number(rain), table.number(table.values[-1])])
    if chance.random() < 0.5:
        table.rows.insert(0, [chance.choice(TITLES)] + [""] * chance.choice([0, 2]))
    table.header = len(table.rows) - len(table.values) - 1
    return table


def a_row(table):
    return table.rows[table.chance.randrange(table.header + 1, len(table.rows))]


def stray_word(table):
    a_row(table)[2] = table.chance.choice(["pending", "NA", "n/a", "-", "", "#DIV/0!", "12kg"])


def short_row(table):
    del a_row(table)[table.chance.randrange(3)]


def long_row(table):
    a_row(table).insert(table.chance.randint(1, 3), "5")


def unquoted_commas(table):
    table.separator = ","
    for row in table.rows[table.header + 1 :]:
        row[1:] = ["4", "25", "7"]
    table.layout = Layout(("rain",))


def numeric_header(table):
    names = table.chance.choice([["2020", "2021"], ["1", "2"], ["50", "10"], ["all", "2024"]])
    table.rows[table.header][1:] = names
    table.layout = Layout(("3",))


def no_header(table):
    del table.rows[table.header]
    table.layout = Layout(("3",))


def summary_rows(table):
    for label in table.chance.sample(SUMMARIES, table.chance.randint(1, 2)):
        count = table.chance.choice([1, len(table.values)])
        row = [label, "1", table.number(round(sum(table.values) / count, 2))]
        table.rows.insert(table.chance.randint(table.header + 1, len(table.rows)), row)


def total_in_an_unknown_language(table):
    row = [
        table.chance.choice(["Cyfanswm", "Guztira", ""]),
        "1",
        table.number(round(sum(table.values), 2)),
    ]
    table.rows.insert(table.chance.choice([table.header + 1, len(table.rows)]), row)


def thousands(table):
    table.separator, mark = table.chance.choice([";", "\t", "|"]), table.chance.choice(".,")
    table.values = [table.chance.randint(1000, 99999) for _ in table.values]
    for row, value in zip(table.rows[table.header + 1 :], table.values, strict=True):
        row[1:] = ["1,5" if mark == "." else "1.5", f"{value:,}".replace(",", mark)]
    table.decimal = "," if mark == "." else "."


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "note", lambda _: None)

    def read(table, **flags):
        """The values, or the refusal's words."""
        (tmp_path / "a.csv").write_bytes(table.text())
        try:
            return (
                files.read(tmp_path / "a.csv", replace(table.layout, **flags), 99)
                .values.ravel()
                .tolist()
            )
        except UnusableError as error:
            return str(error)

    return read


def with_empty_rows(table):
    for _ in range(table.chance.randint(0, 2)):
        empty = table.chance.choice([[], ["", "", ""]])
        table.rows.insert(table.chance.randint(0, len(table.rows)), empty)
    return table


def offered(refusal):
    """Each run of flags in a refusal, as fields of a Layout."""
    for skip, flag, value in re.findall(r"(?:--skip (\d+) )?--([a-z-]+) ?([\d,]+|\.)?", refusal):
        fields = {
            "header": {"header": True},
            "no-header": {"header": False},
            "decimal": {"decimal": value},
            "skip-lines": {"skip_lines": frozenset(map(int, re.findall(r"\d+", value)))},
        }
        yield {"skip": int(skip or 0), **fields.get(flag, {})}


def test_a_clean_table_needs_no_flag(read):
    for seed in SEEDS:
        table = with_empty_rows(clean_table(seed))
        assert read(table) == table.values, (seed, table.rows)


@pytest.mark.parametrize("spoil", [stray_word, short_row, long_row, unquoted_commas])
def test_a_table_with_no_right_reading_is_refused(read, spoil):
    for seed in SEEDS:
        spoil(table := clean_table(seed))
        assert isinstance(read(with_empty_rows(table)), str), (seed, table.rows)


@pytest.mark.parametrize(
    "spoil", [numeric_header, no_header, summary_rows, total_in_an_unknown_language, thousands]
)
def test_two_readings_are_settled_by_a_flag_that_the_refusal_names(read, spoil):
    for seed in SEEDS:
        spoil(table := clean_table(seed))
        if (outcome := read(with_empty_rows(table))) != table.values:
            assert isinstance(outcome, str), (seed, table.rows)
            readings = [read(table, **flags) for flags in offered(outcome)]
            assert table.values in readings, (seed, table.rows, outcome)
