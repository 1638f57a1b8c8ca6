"""Writes the synthetic binary chains of tests/reference/chain-files: chain_files.py FOLDER

Needs numpy, h5py, h5netcdf, netCDF4, xarray, uproot, lz4, xxhash and zstandard. Every value follows
from its place, so the tests know it. What uproot does not write (a macro, an unclosed file) is
patched in.
"""

import struct
import sys
from pathlib import Path

import awkward as ak
import h5netcdf
import h5py
import numpy as np
import uproot
import xarray as xr

N, BASKET = 100, 25
i = np.arange(N)
x = i / 4 - 3


def add_tree(file, name, columns, n=N, basket=BASKET):
    types = {
        k: v.type.content if isinstance(v, ak.Array) else np.dtype((v.dtype, v.shape[1:]))
        for k, v in columns.items()
    }
    tree = file.mktree(name, types)
    extend(tree, columns, 0, n, basket)
    return tree


def extend(tree, columns, start, stop, basket=BASKET):
    for first in range(start, stop, basket):
        tree.extend({k: v[first : first + basket] for k, v in columns.items()})


def counted(body):
    return struct.pack(">I", 0x40000000 | len(body)) + body


def string(text):
    return bytes([len(text)]) + text.encode()


def add_macro(directory, name, lines):
    def tobject(version, rest):
        return counted(struct.pack(">hhII", version, 1, 0, 0) + rest)

    def pointer(class_name, body):
        return counted(b"\xff" * 4 + class_name.encode() + b"\0" + body)

    items = b"".join(pointer("TObjString", tobject(1, string(s))) + string("") for s in lines)
    listed = pointer("TList", tobject(5, string("") + struct.pack(">i", len(lines)) + items))
    raw = counted(struct.pack(">h", 1) + tobject(1, string(name) + string("")) + listed)
    directory._cascading.add_object(directory.file.sink, "TMacro", name, "", raw, len(raw))


def records(data):
    """Finds each record by its key, which holds its own position: (seek, size, class, name)."""
    seek = 100
    while seek + 40 < len(data):
        size, version = struct.unpack_from(">ih", data, seek)
        form = ">qq" if version > 1000 else ">ii"
        if size <= 0 or struct.unpack_from(form, data, seek + 18)[0] != seek:
            seek += 1
            continue
        at = seek + 18 + struct.calcsize(form)
        kind = data[at + 1 : at + 1 + data[at]].decode()
        at += 1 + data[at]
        yield seek, size, kind, data[at + 1 : at + 1 + data[at]].decode()
        seek += size


def write_unclosed(path):
    """An autosave after two baskets, two more, the very last cut short, and no list of keys."""
    columns = {"x": x, "step": (i + 1).astype("i4")}
    with uproot.recreate(path) as file:
        tree = add_tree(file, "posteriors", columns, 2 * BASKET)
        early = path.read_bytes()
        extend(tree, columns, 2 * BASKET, N)
    data = bytearray(path.read_bytes())
    counts, end, cut = dict.fromkeys(columns, 0), 100, 0
    for seek, size, kind, name in list(records(data)):
        if seek > end:
            struct.pack_into(">i", data, end, end - seek)
        end = seek + size
        if kind == "TTree":
            data[seek:end] = early[seek:end]
        if kind == "TBasket":  # ROOT numbers a branch's baskets in their cycles.
            struct.pack_into(">h", data, seek + 16, counts[name])
            counts[name] += 1
            cut = end - 10
    (name_bytes,) = struct.unpack_from(">i", data, 28)
    struct.pack_into(">i", data, 100 + name_bytes + 26, 0)
    path.write_bytes(data[:cut])


def write_types(path):
    starts = {"i1": -50, "i2": -30000, "i4": -2 * 10**9, "i8": -(10**15)}
    starts |= {"u1": 150, "u2": 60000, "u4": 4 * 10**9}
    columns = {k: (i + v).astype(k) for k, v in starts.items()} | {
        "u8": np.uint64(2**63) + (2048 * i).astype("u8"),
        "f4": x.astype("f4"),
        "flag": i >= 0,
        "pair": np.arange(2.0 * N).reshape(N, 2),
        "jagged": ak.Array([[1.0] * (k % 3) for k in range(N)]),
    }
    with uproot.recreate(path) as file:
        add_tree(file, "other", {"x": x}, basket=N)
        add_tree(file, "inner/types", columns, basket=N)


def write_mach3(path):
    columns = {"param_0": x, "param_1": -x, "delta_cp": 2 * x, "LogL": x + 10}
    columns |= {"LogL_sample_0": x + 5, "accProb": i / 128, "stepTime": i / 8}
    with uproot.recreate(path) as file:
        add_tree(file, "Settings", {"x": x}, 1, 1)
        add_tree(file, "posteriors", columns | {"step": (i + 1).astype("u4")}, basket=N)
        yaml = ["Systematics:", "  - Systematic:", "      Names:", "        FancyName: Norm_A"]
        yaml += ["  - Systematic:", "      Names:", '        FancyName: "Norm B" # Quoted']
        add_macro(file.mkdir("CovarianceFolder"), "Config_xsec_cov", yaml)


def write_mach3_models(path):
    """Models under names of the user's choosing. Only the last fits the numbered branches."""
    models = {"osc": ["theta"], "spare": ["X", "Y", "Z", "W"], "mine": ["A", "theta", "B"]}
    with uproot.recreate(path) as file:
        add_tree(file, "posteriors", {"param_0": x, "theta": -x, "param_2": 2 * x}, 2, 2)
        folder = file.mkdir("CovarianceFolder")
        for name, parameters in models.items():
            add_macro(folder, f"Config_{name}", [f"      FancyName: {p}" for p in parameters])


def digits(*shape):
    """An array whose values spell their indices, counted from 1: a[0, 1, 2] is 123."""
    return sum((axis + 1.0) * 10**k for k, axis in enumerate(np.indices(shape)[::-1]))


def write_arviz(path):
    with h5py.File(path, "w", track_order=True, libver="v108") as file:
        group = file.create_group("posterior", track_order=True)
        group["chain"], group["draw"] = np.arange(2), np.arange(3)
        group["school"] = ["A", "B"]
        group.create_dataset("weight", data=digits(2, 3), compression="gzip")
        group["m"] = digits(2, 3, 2, 1).astype("f4")
        group["swapped"] = digits(2, 3).T.astype("i8")
        group["words"] = [["a"] * 3] * 2
        stats = file.create_group("sample_stats")
        stats["diverging"] = np.array([[0, 0, 0], [0, 1, 0]], "i1")
        stats["energy"] = digits(2, 3)
        stats["tree_depth"] = np.array([[3, 4, 3], [7, 2, 3]])
        stats["reached_max_treedepth"] = stats["tree_depth"][...] == 7


def write_netcdf(path, sizes, **groups):
    """A group is {variable: (dimension names, values)}."""
    with h5netcdf.File(path, "w") as file:
        for title, variables in groups.items():
            group = file.create_group(title)
            group.dimensions = sizes
            for name, (dimensions, values) in variables.items():
                group.create_variable(name, dimensions.split(), data=values)


def write_axes(folder):
    """Every axis has one length, so only its name tells it. Values spell chain, draw, a and b."""
    posterior = {
        "swapped": ("draw chain", digits(2, 2).T),
        "last": ("a chain draw", digits(2, 2, 2).transpose(2, 0, 1)),
        "apart": ("a draw b chain", digits(2, 2, 2, 2).transpose(2, 1, 3, 0)),
    }
    write_netcdf(
        folder / "axes.nc", dict.fromkeys(("a", "b", "chain", "draw"), 2), posterior=posterior
    )
    for name, length in (("unnamed.nc", 1), ("ambiguous.nc", 2)):
        with h5py.File(folder / name, "w", libver="v108") as file:
            file["posterior/chain"], file["posterior/draw"] = np.arange(2), np.arange(3)
            file["posterior/d"] = digits(2, 3, length).transpose(2, 0, 1)


def write_coordinates(folder):
    """As xarray writes them: in a group through netCDF-C, and alone through h5netcdf."""
    grid = ("chain", "draw")
    posterior = xr.Dataset(
        {
            "a": (("year", *grid), digits(2, 3, 2).transpose(2, 0, 1)),
            "b": ((*grid, "school", "bare"), digits(2, 3, 2, 1)),
            "c": ((*grid, "day", "dose"), digits(2, 3, 1, 1)),
            "packed": (grid, digits(2, 3) / 4),
        },
        coords={
            "chain": [0, 1],
            "draw": [0, 1, 2],
            "year": [2020, 1999],
            "school": ["Choate", "St. Paul's"],
            "day": np.array(["2021-03-04"], "datetime64[ns]"),
            "dose": [0.1],
            "area": (("year", "school"), np.ones((2, 2))),
        },
    )
    posterior["packed"].encoding = {"dtype": "i2", "scale_factor": 0.25, "_FillValue": -1}
    posterior.to_netcdf(folder / "xarray-c.nc", group="posterior", engine="netcdf4")
    posterior["school"].encoding = {"dtype": "S1"}
    posterior.to_netcdf(folder / "xarray-alone.nc", engine="h5netcdf")


def write_statistics(folder):
    """Chain 2 has its trouble in draw 2. NumPyro marks no limit; a compound step adds an axis."""
    hit, grid = (digits(2, 3) == 22).astype("i1"), "chain draw"
    nutpie = {"depth": 6 + hit, "maxdepth_reached": hit, "mean_tree_accept": digits(2, 3) / 100}
    numpyro = {"tree_depth": 9 + hit, "accept_prob": digits(2, 3) / 100}
    for name, statistics, diverging in (
        ("nutpie.nc", nutpie, (grid, hit)),
        ("numpyro.nc", numpyro, (grid + " step", np.stack([0 * hit, hit], 2))),
    ):
        write_netcdf(
            folder / name,
            {"chain": 2, "draw": 3, "step": 2},
            posterior={"x": (grid, digits(2, 3))},
            sample_stats={k: (grid, v) for k, v in statistics.items()} | {"diverging": diverging},
        )


def write_counted(folder):
    """Two chains of 16 draws, one after the other, with a counter in the first column."""
    table = np.column_stack([10 * (np.arange(32) % 16), np.arange(32) + 0.5])
    np.save(folder / "counted.npy", table)
    np.save(folder / "counted-fortran.npy", np.asfortranarray(table))


def write_emcee(path, groups):
    """Two walkers, stopped after three of five steps."""
    with h5py.File(path, "w", libver="v108") as file:
        for name in groups:
            group = file.create_group(name)
            group.attrs["iteration"] = 3
            group["chain"], group["log_prob"] = digits(5, 2, 2), -digits(5, 2)
            group["chain"][3:] = group["log_prob"][3:] = 0


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("ZLIB", "LZMA", "LZ4", "ZSTD"):
        path = folder / f"{name.lower()}.root"
        with uproot.recreate(path, compression=getattr(uproot, name)(1)) as file:
            add_tree(file, "chain", {"x": x})
    with uproot.recreate(folder / "cycles.root") as file:
        add_tree(file, "posteriors", {"x": x}, BASKET)
        add_tree(file, "posteriors", {"x": x})
    write_unclosed(folder / "unclosed.root")
    write_types(folder / "types.root")
    write_mach3(folder / "mach3.root")
    write_mach3_models(folder / "mach3-models.root")
    write_arviz(folder / "arviz.nc")
    write_axes(folder)
    write_coordinates(folder)
    write_statistics(folder)
    write_counted(folder)
    write_emcee(folder / "emcee.h5", ["mcmc"])
    write_emcee(folder / "emcee-runs.h5", ["first", "second"])
    write_emcee(folder / "empty.h5", [])
    for shape in [(3,), (3, 2), (2, 3), (2, 3, 2), (3, 2, 2)]:
        np.save(folder / f"{'x'.join(map(str, shape))}.npy", digits(*shape))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
