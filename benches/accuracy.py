#!/usr/bin/env python3
"""Held-out accuracy of `fit --class decision-list` beside scikit-learn's tree of depth 3.

    accuracy.py path/to/autodidact TABLE... [-- options of fit]

A table is ARFF, or CSV with a header; the label is called class, or is last. Both sides get five
stratified folds. An abstention counts as wrong. The tree gets categories one-hot and missing
numbers as NaN, and its figure is the mean of five shuffles.
Its packages are in requirements.txt.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean

import arff
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

FOLDS = 5


def tree(table: Path) -> float:
    if table.suffix == ".arff":
        # liac-arff does not read the range in `integer [1,10]`.
        text = re.sub(r"\s\[[\d,. ]*\]", "", table.read_text())
        content = arff.loads(text)
        frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    else:
        frame = pd.read_csv(table, na_values="?")
    y = frame.pop("class" if "class" in frame else frame.columns[-1]).astype(str)
    x = pd.get_dummies(frame).to_numpy(float)
    model = DecisionTreeClassifier(max_depth=3, random_state=0)
    splits = [StratifiedKFold(FOLDS, shuffle=True, random_state=seed) for seed in range(5)]
    return mean(100 * float(cross_val_score(model, x, y, cv=folds).mean()) for folds in splits)


def rule(binary: str, table: Path, options: list[str]) -> tuple[float, int]:
    """The accuracy of the list, and its size on all the rows."""
    command = [binary, "fit", str(table), "--class", "decision-list", "--json", *options]
    done = subprocess.run([*command, "--folds", str(FOLDS)], stdout=subprocess.PIPE, check=True)
    answer = json.loads(done.stdout)
    score = answer["cross_validation"]
    rows = score["correct"] + score["conflicts"] + score["abstentions"]
    return 100 * score["correct"] / rows, answer["size"]


def main() -> None:
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    binary, *tables = sys.argv[1:end]
    leads = []
    print(f"{'table':16} size   list   tree   lead")
    for table in map(Path, tables):
        (ours, size), theirs = rule(binary, table, sys.argv[end + 1 :]), tree(table)
        leads.append(ours - theirs)
        print(f"{table.stem:16} {size:4} {ours:6.1f} {theirs:6.1f} {leads[-1]:+6.1f}", flush=True)
    print(f"mean lead {mean(leads):+.1f}, least {min(leads):+.1f}")


if __name__ == "__main__":
    main()
