"""File names for labels, which may hold anything."""

import re
from collections.abc import Iterable

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


def safe_name(label: str) -> str:
    """Dots go too: iohinspector looks for `.dat` anywhere in a path."""
    name = re.sub(r"[^A-Za-z0-9_=+-]+", "-", label)[:80].strip("-")
    return f"_{name}" if not name or _RESERVED_ON_WINDOWS.fullmatch(name) else name


def file_names(labels: Iterable[str]) -> dict[str, str]:
    """A name for each label. They differ even where the file system ignores case."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for label in dict.fromkeys(labels):
        name, copies = safe_name(label), 1
        while name.lower() in taken:
            copies += 1
            name = f"{safe_name(label)}-{copies}"
        names[label] = name
        taken.add(name.lower())
    return names
