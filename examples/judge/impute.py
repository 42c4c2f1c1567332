"""The usual treatment of missing values: fill them in, then fit a linear classifier.

    autodidact judge learner --class threshold --realizable --stream -- python3 impute.py

It fails. Filling in a cell commits to one completion of the row, and that can be the one
completion that no threshold function agrees with.
"""

import json
import sys

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.svm import SVC

VALUES = {"0": 0.0, "1": 1.0, "*": np.nan}
SCALE = 10**6


def learn(rows: list[str]) -> dict[str, object]:
    """Fit the rows, each written as in `01*|1`, and return a threshold function."""
    labelled = [row for row in rows if row[-1] != "*"]
    labels = [int(row[-1]) for row in labelled]
    if len(set(labels)) < 2:
        return {"type": "threshold", "weights": [], "threshold": 0 if 1 in labels else 1}
    cells = np.array([[VALUES[cell] for cell in row[:-2]] for row in labelled])
    filled = SimpleImputer(strategy="most_frequent", keep_empty_features=True).fit_transform(cells)
    # A hard margin separates whatever can be separated, so the faults are the imputer's.
    model = SVC(kernel="linear", C=1e4).fit(filled, labels)
    return {
        "type": "threshold",
        "weights": [round(weight * SCALE) for weight in model.coef_[0]],
        "threshold": round(-model.intercept_[0] * SCALE),
    }


def main() -> None:
    """Answer one JSON request a line: scikit-learn takes too long to load for each case."""
    for line in sys.stdin:
        print(json.dumps(learn(json.loads(line)["rows"])), flush=True)


if __name__ == "__main__":
    main()
