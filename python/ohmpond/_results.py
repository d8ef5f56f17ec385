"""What a study, a score or a simulation found."""

import html
import io
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._library import InputError

if TYPE_CHECKING:
    import pandas


class Figure(str):
    """SVG text, which a notebook draws."""

    def _repr_svg_(self) -> str:
        return str(self)


def _read(folder: Path, pattern: str) -> dict[str, str]:
    return {path.stem: path.read_text("utf-8", "replace") for path in sorted(folder.glob(pattern))}


class Results(Mapping[str, Any]):
    """The keys of the command's --json, with the folder's tables and figures. It outlives that folder."""

    def __init__(self, summary: str, folder: Path | None = None) -> None:
        self._summary: dict[str, Any] = json.loads(summary)
        folder = folder or Path(self._summary["folder"])
        self.tables = _read(folder, "*.csv")
        self.figures = {name: Figure(svg) for name, svg in _read(folder, "figures/*.svg").items()}
        self.page = _read(folder, "report.html").get("report")

    def __getitem__(self, key: str) -> Any:
        return self._summary[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._summary)

    def __len__(self) -> int:
        return len(self._summary)

    def __repr__(self) -> str:
        return f"Results({ {key: value for key, value in self.items() if isinstance(value, int | float)} })"

    def to_pandas(self, table: str = "trials") -> "pandas.DataFrame":
        """One of `tables`: a study has trials and summary, and a simulation has states and network."""
        import pandas

        if table not in self.tables:
            raise InputError(f"there is no table '{table}'; there are {list(self.tables)}")
        rounds = tuple(map(int, pandas.__version__.split(".")[:2])) < (3, 1)  # unless it is told not to
        return pandas.read_csv(
            io.StringIO(self.tables[table]), **{"float_precision": "round_trip"} if rounds else {}
        )

    def _repr_html_(self) -> str:
        """Frames keep the report's styles, and the figures' ids, away from the notebook's."""
        page = self.page or "".join(self.figures.values())
        return f'<iframe sandbox srcdoc="{html.escape(page)}" style="width:100%;height:40em;border:0"></iframe>'
