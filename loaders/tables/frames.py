"""The cells of a DataFrame, which has no separators, quotes or titles to find. Its column names are line 1."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from drivergraph.loaders.tables.cells import as_text
from drivergraph.loaders.tables.rows import Row

FIRST_LINE = 2


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With labels in the index as first columns, and a matrix of booleans as 0 and 1."""
    if len(frame.columns) and all(kind == np.bool_ for kind in frame.dtypes):
        frame = frame.astype(int)
    if frame.index.name is None and pd.api.types.is_integer_dtype(frame.index):
        return frame
    labels = frame.index.to_frame(index=False)
    labels.columns = ["" if name is None else name for name in frame.index.names]
    return pd.concat([labels, frame.reset_index(drop=True)], axis="columns")


def top_rows(frame: pd.DataFrame, count: int) -> list[Row]:
    """Columns that pandas numbered have no names, like those of a file without a header."""
    names = [] if isinstance(frame.columns, pd.RangeIndex) else [str(name).strip() for name in frame.columns]
    values = frame.head(count).to_numpy(dtype=object)
    cells = ([str(cell).strip() for cell in row] for row in np.where(pd.isna(values), "", values))
    return [Row(line, line, row) for line, row in enumerate([names, *cells], FIRST_LINE - 1)]


def cells_below(
    frame: pd.DataFrame, line: int, texts: Collection[int], numbers: Collection[int]
) -> pd.DataFrame:
    """The columns at these places by line, as text. Those of `numbers` stay numbers if they are."""
    places = [*texts, *numbers]
    body = frame.set_axis(range(FIRST_LINE, FIRST_LINE + len(frame))).set_axis(range(frame.shape[1]), axis=1)
    cells = body.loc[line + 1 :, places]
    kinds = cells.dtypes.map(lambda kind: kind.kind)
    for place in places:
        if place in texts or kinds[place] not in "fiub":
            cells[place] = as_text(cells[place])
    if line < FIRST_LINE - 1:
        names = pd.DataFrame({place: [str(frame.columns[place])] for place in places}, [FIRST_LINE - 1])
        cells = pd.concat([names, cells])
    maybe_blank = cells.index[cells.iloc[:, 0].isna()]
    return cells.drop(index=maybe_blank[body.loc[maybe_blank].isna().all(axis="columns")])
