"""A correct learner of conjunctions from rows with masked cells.

autodidact judge learner --class conjunction -- python3 conjunction.py
autodidact judge learner --class conjunction --stream -- python3 conjunction.py --stream
"""

import json
import sys


def learn(width: int, rows: list[tuple[str, str]]) -> str:
    """Return a conjunction that conflicts with no row, or "none"."""
    positives = [cells for cells, label in rows if label == "1"]
    negatives = [cells for cells, label in rows if label == "0"]
    if not positives:
        return "0"
    # The values that each attribute may be required to have. A column that every positive
    # row masks allows both, but a term can hold only one: x & !x would be false.
    allowed = [
        [value for value in "01" if all(cells[i] in (value, "*") for cells in positives)]
        for i in range(width)
    ]
    term = {i: values[0] for i, values in enumerate(allowed) if len(values) == 1}
    free = [i for i, values in enumerate(allowed) if len(values) == 2]
    # A negative row is in conflict only if it shows every literal of the term as true.
    shown = [cells for cells in negatives if all(cells[i] == v for i, v in term.items())]
    choice = escape(free, shown)
    if choice is None:
        return "none"
    term.update(zip(free, choice, strict=True))
    return " & ".join(f"{'!' * (v == '0')}x{i + 1}" for i, v in sorted(term.items())) or "1"


def escape(free: list[int], rows: list[str]) -> str | None:
    """Return values for the columns `free` that no row shows, if there are any."""
    taken = {"".join(cells[i] for i in free) for cells in rows}
    # Among one more candidate than there are rows, one is not taken.
    for number in range(min(len(taken) + 1, 2 ** len(free))):
        values = "".join(str(number >> bit & 1) for bit in range(len(free)))
        if values not in taken:
            return values
    return None


def main() -> None:
    """Answer one table on standard input, or with --stream one JSON request a line."""
    if "--stream" in sys.argv:
        for line in sys.stdin:
            request = json.loads(line)
            rows = [(row[:-2], row[-1]) for row in request["rows"]]
            print(learn(request["attributes"], rows), flush=True)
    else:
        header, *table = (line.strip().split(",") for line in sys.stdin)
        print(learn(len(header) - 1, [("".join(row[:-1]), row[-1]) for row in table]))


if __name__ == "__main__":
    main()
