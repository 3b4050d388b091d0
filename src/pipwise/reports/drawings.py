"""A report's tables and charts. They are plain HTML, so that their words keep their size on a phone and in print."""

from collections.abc import Iterable, Sequence
from math import ceil

from pipwise.render.figures import percent
from pipwise.render.grids import Grid
from pipwise.render.markup import Content, Markup, markup, tag

_MOST_MARKS, _MOST_POINTS, _COLOURS = 6, 400, 5


def lines(texts: Iterable[str], name: str = "p") -> Markup:
    return markup(tag(name, text) for text in texts if text)


def listing(title: str, texts: Sequence[str]) -> Content:
    return [tag("h3", title), tag("ul", lines(texts, "li"))] if texts else None


def bar(length: float) -> Markup:
    """A cell that ends a row. The length is from 0 to 1."""
    return tag("td.drawn", tag("span.bar", style=f"width: {min(1.0, max(0.0, length)):.1%}"))


def table(grid: Grid) -> Markup:
    def cells(name: str, texts: Sequence[str]) -> list[Markup]:
        sides = grid.sides.ljust(len(texts), "<")
        return [tag(name + ".right" * (side == ">"), text) for text, side in zip(texts, sides, strict=False)]

    bars: Sequence[Content] = list(map(bar, grid.bars)) or [None] * len(grid.rows)
    head = tag("thead", tag("tr", cells("th", grid.heads), tag("td") if grid.bars else None))
    body = tag("tbody", (tag("tr", cells("td", row), end) for row, end in zip(grid.rows, bars, strict=True)))
    caption = tag("caption", grid.caption) if grid.caption else None
    return markup(tag("div.scroll", tag("table", caption, head, body)), lines([grid.foot], "p.soft"))


def signed_bar(length: float, is_gain: bool) -> Markup:
    """From the middle of its track. The length is from -1 to 1."""
    place = f"{'right' if length < 0 else 'left'}: 50%; width: {abs(length) / 2:.1%}"
    return tag("span.track", tag("span.bar" if is_gain else "span.bar.other", style=place))


def histogram(caption: str, columns: Sequence[tuple[str, float]]) -> Markup:
    """Each column has its label and its chance."""
    tallest, every = max(chance for _, chance in columns), ceil(len(columns) / _MOST_MARKS)
    tips = [f"{label}: {percent(chance)}" for label, chance in columns]
    bars = (
        tag("span", style=f"height: {chance / tallest:.1%}", title=tip)
        for (_, chance), tip in zip(columns, tips, strict=True)
    )
    marks = (tag("span", None if at % every else label.split()[0]) for at, (label, _) in enumerate(columns))
    return tag(
        "figure",
        tag("figcaption", caption),
        tag("div.columns", bars, role="img", aria_label="; ".join(tips)),
        tag("div.marks", marks, aria_hidden="true"),
        tag("p.soft", f"The tallest column is {tips[[chance for _, chance in columns].index(tallest)]}."),
    )


def chance_lines(caption: str, along: str, series: Sequence[tuple[str, Sequence[int], Sequence[float]]]) -> Markup:
    """Each line has its name, its steps, and a chance at each step. Lines of one name have one colour."""
    names = sorted({name for name, _, _ in series})
    longest = max(steps[-1] for _, steps, _ in series) or 1
    paths = [tag("path", d="".join(f"M0 {level}H100" for level in range(0, 101, 25)))]
    for name, steps, chances in series:
        points = list(zip(steps, chances, strict=True))
        points = [*points[: -1 : ceil(len(points) / _MOST_POINTS)], points[-1]]
        drawn = "L".join(f"{100 * step / longest:.2f} {100 - 100 * chance:.1f}" for step, chance in points)
        paths.append(tag(f"path.line.n{names.index(name) % _COLOURS}", d=f"M{drawn}"))
    plot = tag(
        "div.plot",
        tag("div.levels", lines(["100%", "75%", "50%", "25%", "0%"], "span")),
        tag("svg", paths, viewBox="0 0 100 100", preserveAspectRatio="none", role="img", aria_label=caption),
        tag("div.ends", lines(["0", along, f"{longest:,}"], "span")),
    )
    legend = tag("ul.legend", (tag(f"li.n{at % _COLOURS}", name) for at, name in enumerate(names)))
    return tag("figure", tag("figcaption", caption), plot, legend)
