"""Keywords and their help, from the library's parameter tables."""

import json
from inspect import Parameter, Signature
from typing import Any

from ._library import c_string, call_for_text, lib

_SECTIONS: list[dict[str, Any]] = json.loads(call_for_text(lib.ohp_help, c_string(None), lib.OHP_AS_JSON))


def help(topic: str | None = None) -> str:
    """Describes a block, kind or key, as `ohmpond help` does."""
    return call_for_text(lib.ohp_help, c_string(topic), lib.OHP_AS_TEXT)


def kinds(block: str) -> list[str]:
    return [section["kind"] for section in _SECTIONS if section["block"] == block and "kind" in section]


def keys(block: str, kind: str | None = None) -> list[str]:
    """The keys of one kind of a block, or of all its kinds."""
    sections = [s for s in _SECTIONS if s["block"] == block and (not kind or s.get("kind", kind) == kind)]
    return list(dict.fromkeys(key["name"].split(".")[0] for section in sections for key in section["keys"]))


FILE_KEYS = {key["name"] for section in _SECTIONS for key in section["keys"] if key["type"] == "file"}
MODEL_KEYS = [key for key in keys("model") if key != "reservoir"]
READOUT_KEYS = keys("readout")


def reservoir_keys(kind: str | None) -> list[str]:
    """A topology's keys stand beside the reservoir's own."""
    own = keys("reservoir", kind)
    return own + keys("topology") if "topology" in own else own


def path(keyword: str) -> str:
    """Where a model's keyword stands in a spec. A whole path, as `summary` gives them, stays as it is."""
    dotted = keyword.replace("__", ".")
    first = dotted.partition(".")[0]
    if first in MODEL_KEYS or dotted.startswith("reservoir."):
        return dotted
    return f"readout.{dotted}" if first in READOUT_KEYS else f"reservoir.{dotted}"


def signature(names: list[str], *first: Parameter) -> Signature:
    """None leaves a key to the library, which may tune it."""
    return Signature(
        [*first, *(Parameter(n, Parameter.KEYWORD_ONLY, default=None) for n in dict.fromkeys(names))]
    )
