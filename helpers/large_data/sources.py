"""Tables too large to load: read a chunk at a time, or only chosen rows."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.core.arguments import Rows
from helpers.core.batches import with_progress

if TYPE_CHECKING:
    from dask.dataframe import DataFrame as DaskDataFrame

SourceLike: TypeAlias = "pd.DataFrame | DaskDataFrame | str | os.PathLike[str]"
Chunk: TypeAlias = pd.DataFrame | NDArray[np.void]
Summary = TypeVar("Summary")

HEAD_ROWS = 1000  # the rows from which each column's type is learnt
CHUNK_ROWS = 2**16
NPY_CHUNK_BYTES = 2**21
CSV_GAPS = ["", "NA", "NaN", "nan"]  # pandas' own list would also take the label "None"


class Source:
    """A chunk is a DataFrame or a structured array, and comes with its first row's number."""

    head: pd.DataFrame

    def chunks(self, columns: list[str]) -> Iterator[Chunk]:
        raise NotImplementedError

    def map(
        self, function: Callable[[Chunk, int], Summary], columns: list[str]
    ) -> Iterator[Summary]:
        start = 0
        for chunk in with_progress(self.chunks(columns), None):
            yield function(chunk, start)
            start += len(chunk)

    @cached_property
    def n_rows(self) -> int:
        return sum(self.map(lambda chunk, _: len(chunk), list(self.head.columns[:1])))

    def take(self, rows: Rows, columns: list[str]) -> pd.DataFrame:
        """The rows with these sorted numbers."""

        def pick(chunk: Chunk, start: int) -> pd.DataFrame:
            first, last = rows.searchsorted([start, start + len(chunk)])
            return as_table(chunk).take(rows[first:last] - start)

        return pd.concat(self.map(pick, columns))


class NpyFile(Source):
    """Reads with seeks, because a memory map would pull in the pages around every row."""

    def __init__(self, path: Path) -> None:
        try:
            mapped = np.lib.format.open_memmap(path, mode="r")
        except (ValueError, EOFError) as error:
            raise ValueError(
                f"{path.name} is damaged, cut short, or not an array of plain values: {error}. "
                "Write it again with np.save."
            ) from None
        if mapped.ndim != 1 or not mapped.dtype.names:
            raise ValueError(
                f"{path.name} has no column names. Save a structured array, as in "
                "np.save(path, table.to_records(index=False))."
            )
        self._path = path
        self._dtype = mapped.dtype
        self._offset = mapped.offset
        self.n_rows = len(mapped)
        self.head = as_table(np.array(mapped[:HEAD_ROWS]))

    def chunks(self, columns: list[str]) -> Iterator[Chunk]:
        """A thread fills one buffer while the caller works on the other."""
        size = max(1, min(CHUNK_ROWS, NPY_CHUNK_BYTES // self._dtype.itemsize))
        buffers = itertools.cycle(np.empty((2, size), self._dtype))

        def read(start: int) -> Chunk:
            chunk: NDArray[np.void] = next(buffers)[: self.n_rows - start]
            if file.readinto(chunk.view(np.uint8).data) < chunk.nbytes:
                raise ValueError(f"{self._path.name} was cut short while it was being read.")
            return chunk

        with self._path.open("rb") as file, ThreadPoolExecutor(1) as reader:
            file.seek(self._offset)
            coming = reader.submit(read, 0)
            for start in range(size, self.n_rows, size):
                chunk = coming.result()
                coming = reader.submit(read, start)
                yield chunk
            yield coming.result()

    def take(self, rows: Rows, columns: list[str]) -> pd.DataFrame:
        width = self._dtype.itemsize
        found = bytearray()
        with self._path.open("rb", buffering=0) as file:
            offsets = (self._offset + rows * width).tolist()
            if hasattr(os, "posix_fadvise"):  # lets the disk fetch all the rows side by side
                for offset in offsets:
                    os.posix_fadvise(file.fileno(), offset, width, os.POSIX_FADV_WILLNEED)
            for offset in offsets:
                file.seek(offset)
                found += file.read(width)
        return as_table(np.frombuffer(found, self._dtype))[columns]


class CsvFile(Source):
    def __init__(self, path: Path, text_columns: Sequence[str]) -> None:
        self._path = path
        self.head = next(self._read(HEAD_ROWS, text_columns))

    def chunks(self, columns: list[str]) -> Iterator[Chunk]:
        text = list(self.head.select_dtypes(["object", "string"]).columns)
        # All columns are parsed, as pandas overlooks a row with extra fields under `usecols`.
        size = max(100, 8 * CHUNK_ROWS // self.head.shape[1])
        return (chunk[columns] for chunk in self._read(size, text))

    def _read(self, size: int, text_columns: Sequence[str]) -> Iterator[pd.DataFrame]:
        try:
            with pd.read_csv(
                self._path,
                chunksize=size,
                dtype=dict.fromkeys(text_columns, str),
                keep_default_na=False,
                na_values=CSV_GAPS,
                low_memory=False,
            ) as reader:
                for chunk in reader:
                    if not isinstance(chunk.index, pd.RangeIndex):
                        raise ValueError("its rows have more fields than its header")
                    yield chunk
        except ValueError as error:
            raise ValueError(
                f"{self._path.name} can't be read in chunks: {str(error).strip()}. A large CSV "
                "file must be UTF-8, with commas between fields and one header row."
            ) from None


class ParquetFile(Source):
    def __init__(self, path: Path) -> None:
        try:
            from pyarrow import parquet
        except ImportError:
            raise ImportError("Parquet files need pyarrow: run `uv sync --extra big`.") from None
        self._open = lambda: parquet.ParquetFile(path, pre_buffer=False, buffer_size=2**20)
        with self._open() as file:
            self.n_rows = file.metadata.num_rows
            first = next(file.iter_batches(HEAD_ROWS), None)
        self.head = pd.DataFrame() if first is None else first.to_pandas(ignore_metadata=True)

    def chunks(self, columns: list[str]) -> Iterator[Chunk]:
        with self._open() as file:
            for batch in file.iter_batches(CHUNK_ROWS, columns=columns, use_threads=False):
                yield batch.to_pandas(ignore_metadata=True)


class DaskFrame(Source):
    """Each partition is a chunk, and stays on its worker; only summaries travel."""

    def __init__(self, frame: "DaskDataFrame") -> None:
        self._frame = frame
        lengths = frame.map_partitions(len).compute().to_numpy()
        self._starts = np.cumsum(lengths) - lengths
        self.n_rows = int(lengths.sum())
        self.head = (
            frame.partitions[int((lengths > 0).argmax())]
            .map_partitions(pd.DataFrame.head, HEAD_ROWS)
            .compute()
        )

    def map(
        self, function: Callable[[Chunk, int], Summary], columns: list[str]
    ) -> Iterator[Summary]:
        from dask import compute, delayed

        parts = zip(self._frame[columns].to_delayed(), self._starts.tolist(), strict=True)
        return iter(compute(*(delayed(function)(part, start) for part, start in parts)))


def open_source(source: SourceLike, text_columns: Sequence[str] = ()) -> Source:
    """`text_columns` are read as text from a CSV file, the one kind that doesn't store types."""
    if isinstance(source, str | os.PathLike):
        opened = _open_file(Path(source).expanduser(), text_columns)
    elif hasattr(source, "to_delayed") and hasattr(source, "columns"):
        opened = DaskFrame(cast("DaskDataFrame", source))
    else:
        raise ValueError(
            "source must be a DataFrame, a Dask DataFrame or the path of a file, not "
            f"{type(source).__name__}."
        )
    if opened.head.empty:
        raise ValueError("The source has no rows. Check that it was written completely.")
    return opened


def _open_file(path: Path, text_columns: Sequence[str]) -> Source:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {str(path)!r}. Check its name and folder.")
    match path.suffix.lower():
        case ".npy":
            return NpyFile(path)
        case ".csv":
            return CsvFile(path, text_columns)
        case ".parquet":
            return ParquetFile(path)
    raise ValueError(
        f"{path.name} must end in one of .npy, .csv, .parquet to be read in chunks. "
        "Convert it, or load it and pass the DataFrame."
    )


def as_table(chunk: Chunk) -> pd.DataFrame:
    if isinstance(chunk, pd.DataFrame):
        return chunk
    return pd.DataFrame(chunk.astype(chunk.dtype.newbyteorder("=")))
