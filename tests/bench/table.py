"""A part of the benchmark as it is printed and saved."""

from typing import NamedTuple


class Column(NamedTuple):
    title: str
    field: str
    style: str = "{}"  # Any other is a number's, and is set to the right.


class Table(NamedTuple):
    title: str
    columns: list[Column]
    rows: list[dict]  # Each has a key, and an error if it failed.
    facts: dict

    def format(self):
        """As Markdown that also reads well on a terminal. Empty columns are left out."""
        columns = []
        for title, field, style in self.columns:
            cells = [format_cell(row.get(field), style) for row in self.rows]
            if any(cells):
                justify = str.ljust if style == "{}" else str.rjust
                width = max(map(len, [title, *cells, "--"]))
                rule = "-" * (width - 1) + ("-" if style == "{}" else ":")
                columns.append([justify(cell, width) for cell in [title, rule, *cells]])
        lines = [f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True)]
        return "\n".join([self.title, "", *lines, ""])


def format_cell(value, style):
    return "" if value is None else style.format(value)


def judge(row, is_met):
    """@is_met is None if the target could not be checked, as a ratio cannot without its peer."""
    verdicts = {True: "", False: "MISSED", None: "not judged"}
    row["verdict"] = "FAILED" if "error" in row else verdicts[is_met]
    return row
