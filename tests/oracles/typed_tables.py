"""Writes tests/reference/typed-tables with the real writers: typed_tables.py FOLDER

Needs numpy, pandas, openpyxl, XlsxWriter, pyarrow, polars and LibreOffice. The files in same/ all
hold the table of same.csv.
"""

import datetime as dt
import decimal
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904


def save_with_libreoffice(source, target):
    with tempfile.TemporaryDirectory() as folder:
        command = ["soffice", "--headless", "--convert-to", "xlsx", "--outdir", folder, source]
        subprocess.run(command, check=True, capture_output=True)
        target.write_bytes(Path(folder, source.stem + ".xlsx").read_bytes())


def write_same(folder):
    values = np.random.default_rng(1).gamma(2, size=(24, 3)).round(5)
    frame = pd.DataFrame(values, columns=["x", "y é", "z"])
    frame.insert(0, "name", [f"r{7 * i % 24}" for i in range(24)])
    frame.to_csv(folder / "same.csv", index=False)

    same = folder / "same"
    same.mkdir(exist_ok=True)
    frame.to_excel(same / "openpyxl.xlsx", engine="openpyxl", index=False)
    frame.to_excel(
        same / "xlsxwriter.xlsx", engine="xlsxwriter", index=False, startrow=2, startcol=1
    )
    save_with_libreoffice(same / "openpyxl.xlsx", same / "libreoffice.xlsx")
    frame.set_index("name").to_parquet(same / "pandas.parquet")
    frame.to_feather(same / "pandas.feather", chunksize=10)
    table = pa.Table.from_pandas(frame).replace_schema_metadata()
    pq.write_table(table, same / "pyarrow.parquet", row_group_size=10, compression="gzip")
    polars = pl.from_pandas(frame)
    polars.write_excel(same / "polars.xlsx")
    polars.write_parquet(same / "polars.parquet")
    polars.write_ipc(same / "polars.feather", compression="zstd")


def write_workbooks(folder):
    for name, epoch in ("dates.xlsx", None), ("dates-1904.xlsx", CALENDAR_MAC_1904):
        book = openpyxl.Workbook()
        book.epoch = epoch or book.epoch
        book.active.append(["day", "moment", "clock", "lapse", "ok", "x"])
        moment = dt.datetime(2024, 2, 29, 13, 5, 9)
        lapse = dt.timedelta(hours=36, milliseconds=250)
        book.active.append([dt.date(1999, 12, 31), moment, moment.time(), lapse, True, 0.5])
        book.save(folder / name)

    rows = [["a", "b"], [1.5, "=A2*2"], [4, "=1/A3"]]
    book = openpyxl.Workbook()
    with xlsxwriter.Workbook(folder / "formulas-xlsxwriter.xlsx") as other:
        sheet = other.add_worksheet("Sheet")
        for index, row in enumerate(rows):
            book.active.append(row)
            sheet.write_row(index, 0, row)
    book.save(folder / "formulas-openpyxl.xlsx")
    save_with_libreoffice(folder / "formulas-openpyxl.xlsx", folder / "formulas-calculated.xlsx")

    index = pd.MultiIndex.from_product([["p", "q"], ["u", "v"]], names=["g", "h"])
    pd.DataFrame({"x": [1.5, 2.5, 0.5, 7]}, index=index).to_excel(folder / "multi-index.xlsx")


def write_types(folder):
    integers = [pa.int8(), pa.uint8(), pa.int16(), pa.uint16(), pa.int32(), pa.uint32()]
    tables = {
        "numbers": {
            **{str(kind): pa.array([1, None], kind) for kind in integers},
            "int64": [-(2**62) - 1, 5],
            "uint64": pa.array([2**64 - 1, 6], pa.uint64()),
            "half": np.array([0.5, -2], np.float16),
            "single": np.array([400.1, np.inf], np.float32),
            "decimal": [decimal.Decimal("12.50"), decimal.Decimal("-0.25")],
            "nothing": pa.nulls(2),
        },
        "words": {
            "category": pa.array(["b", None]).dictionary_encode(),
            "bytes": [b"ab", b"\xff"],
            "ok": [True, False],
            "moment": pa.array([86400 * 365, None], pa.timestamp("ms")),
            "day": [dt.date(2024, 2, 29), dt.date(1960, 1, 2)],
            "lapse": pa.array([5, 6], pa.duration("ms")),
            "figure": ["1.5", "NA"],
        },
        "nested": {
            "list": [[1.0, 2.0], [3.0]],
            "fixed": pa.array([[5, 6], [7, 8]], pa.list_(pa.int32(), 2)),
            "grid": [[[1, 2], [3, 4]], None],
            "pose": [{"x": 1, "q": [2, 3]}, {"x": 4, "q": [5, 6]}],
            "picture": [{"bytes": b"\x89PNG", "path": "a"}] * 2,
        },
    }
    for name, columns in tables.items():
        table = pa.table(columns)
        pq.write_table(table, folder / f"{name}.parquet")
        with pa.ipc.new_file(folder / f"{name}.feather", table.schema) as writer:
            writer.write_table(table)

    frame = pd.DataFrame({"x": [0.5, 1.5]})
    levels = pd.MultiIndex.from_tuples([("a", 7), ("b", 9)], names=["g", None])
    frame.set_axis(levels).to_parquet(folder / "multi-index.parquet")
    frame.set_axis(pd.RangeIndex(400, 410, 5, name="nm")).to_parquet(folder / "range.parquet")
    headings = pd.MultiIndex.from_product([["a"], ["x", "y z"]])
    pd.DataFrame([[0.5, 1.5]], columns=headings).to_parquet(folder / "two-headings.parquet")


def write_large(folder):
    """Large once they are unpacked."""
    rows = np.arange(3000)
    table = pa.table({"x": rows * rows % 7, "y": [[i % 5, i % 3] for i in rows]})
    pq.write_table(table, folder / "long.parquet", row_group_size=1100, compression="zstd")
    longer = pa.table({"y": [[1], [2], [3, 4]]})
    pq.write_table(longer, folder / "longer-list.parquet", row_group_size=2)

    zeros = pa.table({"x": np.zeros(40_000_000, np.int8)})
    packing = {"compression": "zstd", "write_statistics": False}
    whole = {"row_group_size": len(zeros), "max_rows_per_page": len(zeros)}
    pq.write_table(zeros, folder / "bomb.parquet", **whole, **packing)
    text = pa.table({"x": ["a" * 300_000_000]})
    pq.write_table(text, folder / "bomb-text.parquet", use_dictionary=False, **packing)
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_file(folder / "bomb-text.feather", text.schema, options=options) as writer:
        writer.write_table(text)


def episode(number):
    steps = np.arange(4)
    return pa.table(
        {
            "observation.state": [[number + 0.5 * (t % 3), -float(t * t % 3)] for t in steps],
            "action": [[0.25 * (t % 2)] for t in steps],
            "timestamp": (steps / 8).astype(np.float32),
            "frame_index": steps,
            "episode_index": [number] * 4,
            "index": 4 * number + steps,
            "task_index": [0] * 4,
        }
    )


def write_lerobot(folder):
    layouts = {
        "v2.1": ([["hip", "knee"]], {f"episode_{i:06}": [i] for i in range(3)}),
        "v3.0": ({"motors": ["hip", "knee"]}, {"file-000": [0, 1], "file-001": [2]}),
    }
    for version, (names, files) in layouts.items():
        root = folder / f"lerobot-{version[:2]}"
        (root / "meta").mkdir(parents=True, exist_ok=True)
        (root / "data/chunk-000").mkdir(parents=True, exist_ok=True)
        features = {"observation.state": {"shape": [2], "names": names}, "action": {"names": None}}
        info = {"codebase_version": version, "fps": 8, "features": features}
        (root / "meta/info.json").write_text(json.dumps(info) + "\n")
        for name, numbers in files.items():
            table = pa.concat_tables(map(episode, numbers))
            path = root / f"data/chunk-000/{name}.parquet"
            pq.write_table(table, path, store_schema=False, write_statistics=False)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(exist_ok=True)
    for write in write_same, write_workbooks, write_types, write_large, write_lerobot:
        write(target)
