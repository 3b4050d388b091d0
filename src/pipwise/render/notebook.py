"""The parts of a result in a notebook: HTML that runs no script and needs no network, and data frames."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from fractions import Fraction
from html import escape
from typing import Any

from pipwise.errors import PipwiseError
from pipwise.language.pauses import label
from pipwise.render.bars import outcome_cells, outcome_heads, repeats_the_seats, statistics_lines
from pipwise.render.charts.chart import Chart, clean
from pipwise.render.charts.files import png, svg
from pipwise.render.data import seat_rows
from pipwise.render.figures import fraction, percent
from pipwise.render.table import Table

MOST_ROWS, LONGEST_FRACTION = 40, 40
_LONGEST_SVG = 400_000


def bundle(
    html: Callable[[], list[str]], chart: Callable[[], Chart | None], notes: Callable[[], Iterable[str]]
) -> dict[str, str]:
    """What a notebook shows, by media type. Where it cannot show HTML, it falls back on the picture."""
    parts, forms = [], {}
    try:
        parts += html()
        if not parts:
            return {}
        if drawn := chart():
            image = svg(drawn.spec())
            is_light = len(image) <= _LONGEST_SVG
            kind, content = ("image/svg+xml", image.encode()) if is_light else ("image/png", png(drawn.spec()))
            encoded = b64encode(content).decode()
            forms[kind] = image if is_light else encoded
            told = escape(clean(f"Chart: {drawn.title}"))
            parts.append(f'<img src="data:{kind};base64,{encoded}" alt="{told}" style="max-width: min(100%, 720px)">')
        parts += paragraphs(notes())
    except PipwiseError as error:
        parts.append(as_typed(str(error)))
    return {"text/html": f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>', **forms}


def report_html(report: str) -> list[str]:
    """The text that a command prints, under its first line."""
    title, _, rest = report.partition("\n")
    return [*headed([title]), as_typed(rest.strip("\n"))]


def outcomes_html(opening: Sequence[str], table: Table, exact: bool) -> list[str]:
    tables = [_outcome_table(table, exact)]
    if table.seats:
        heads, *rows = table.seats.words(LONGEST_FRACTION)
        tables = [html_table(heads, rows), *tables * (table.outcomes != [None] and not repeats_the_seats(table))]
    return [*headed(opening), *tables, as_typed("\n".join(statistics_lines(table)))]


def html_text(text: str) -> str:
    """Text that neither the browser nor the notebook's typesetting of formulas reads as anything else."""
    return escape(clean(text)).replace("$", "<span>$</span>")


def headed(lines: Sequence[str]) -> list[str]:
    return [f"<p><strong>{html_text(lines[0])}</strong></p>", *paragraphs(lines[1:])]


def paragraphs(lines: Iterable[str]) -> list[str]:
    return [f"<p>{html_text(line)}</p>" for line in lines]


def as_typed(text: str) -> str:
    lines = "\n".join(map(html_text, text.split("\n")))
    return f'<pre style="white-space: pre; overflow-x: auto">{lines}</pre>' if text else ""


def html_table(heads: Sequence[str], rows: Iterable[Sequence[str]], left_out: str = "") -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{html_text(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line(row, "td") for row in rows)
    more = f"<p>{left_out}; to_frame() has them all.</p>" * bool(left_out)
    return f"<table><thead>{line(heads, 'th')}</thead><tbody>{body}</tbody></table>{more}"


def _outcome_table(table: Table, exact: bool) -> str:
    count = len(table.outcomes)
    shown = sorted(sorted(range(count), key=lambda at: -table.chances[at])[:MOST_ROWS])
    are_short = exact and all(len(fraction(table.chances[at])) <= LONGEST_FRACTION for at in shown)
    rows = [
        [
            *outcome_cells(table, table.outcomes[at]),
            percent(*table.chance_of(range(at, at + 1))),
            *([fraction(table.chances[at])] if are_short else []),
        ]
        for at in shown
    ]
    heads = [*outcome_heads(table), "chance", *["exactly"] * are_short]
    return html_table(heads, rows, f"The likeliest {len(shown)} of {count:,} outcomes" * (len(shown) < count))


def frame(rows: Sequence[dict[str, Any]]) -> Any:
    """A data frame, with the columns that `--csv` gives."""
    try:
        import pandas
    except ImportError:
        raise PipwiseError("a data frame needs pandas, which is not installed", "Run: pip install pandas") from None
    names = dict.fromkeys(name for row in rows for name in row)
    return pandas.DataFrame({name: _column(pandas, [row.get(name) for row in rows]) for name in names})


def _column(pandas: Any, values: list[Any]) -> Any:
    """Enums go by their words. Whole numbers that no float holds are kept as they are."""
    values = [label(value) if isinstance(value, Enum) and not isinstance(value, int) else value for value in values]
    is_long = any(isinstance(value, int) and abs(value) > 2**53 for value in values)
    if not is_long and all(isinstance(value, Fraction) or type(value) in (int, float) for value in values):
        values = [float(value) if isinstance(value, Fraction) and abs(value) < 2**53 else value for value in values]
    return pandas.Series(values, dtype=object if is_long else None)


def outcome_rows(table: Table, exact: bool) -> list[dict[str, Any]]:
    if table.seats:
        return seat_rows(table.seats)
    names = [name + " (field)" * (name in ("p", "exact")) for name in table.fields or [table.name]]
    return [
        {**dict(zip(names, table.cells(outcome), strict=True)), "p": float(chance)}
        | ({"exact": fraction(chance)} if exact else {})
        for outcome, chance in zip(table.outcomes, table.chances, strict=True)
    ]
