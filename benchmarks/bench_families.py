"""C4.5 against chefboost and Weka's J48, CHAID against the CHAID package, and C5.0 alone.

J48 runs if there is a Java compiler and a weka.jar: Debian's, or the one that WEKA_JAR names.
"""

import io
import os
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import Row, timed
from lessonlib import C45, C50, CHAID
from lessonlib.trees.chaid import bin_edges
from tests.trees import weka

WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
CHAID_LIMITS = {"min_samples_split": 30, "min_samples_leaf": 30}  # the package's defaults

# Prints the first fit's seconds and, after two seconds of fits, the last one's.
J48_TIMER = """
public class Timer {
    public static void main(String[] args) throws Exception {
        var data = new weka.core.Instances(new java.io.FileReader("data.arff"));
        data.setClassIndex(data.numAttributes() - 1);
        var times = new java.util.ArrayList<Double>();
        for (double spent = 0; spent < 2; spent += times.get(times.size() - 1)) {
            long start = System.nanoTime();
            new weka.classifiers.trees.J48().buildClassifier(data);
            times.add((System.nanoTime() - start) / 1e9);
        }
        System.out.println(times.get(0) + " " + times.get(times.size() - 1));
    }
}
"""


def made_up(n):
    """Five numeric and five nominal columns, with a noisy class."""
    random = np.random.default_rng(n)
    X = pd.DataFrame(random.normal(size=(n, 5)).round(3), columns=list("abcde"))
    codes = {f"k{size}": random.integers(size, size=n) for size in (2, 3, 5, 8, 12)}
    score = X.a + X.b * X.c + codes["k5"] % 2 - codes["k12"] % 3 / 2 + random.normal(size=n)
    X = X.assign(**{name: pd.Categorical(values) for name, values in codes.items()})
    return X, pd.Series(np.where(score > 0, "yes", "no"), dtype="category")


def chefboost_seconds(X, y):
    """chefboost writes its tree as Python files in the current folder, and imports them."""
    from chefboost import Chefboost

    table = X.assign(Decision=y)
    table = table.astype(dict.fromkeys(table.select_dtypes("category"), object))
    config = {"algorithm": "C4.5", "enableParallelism": False}
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()):
        sys.path.insert(0, folder)
        try:
            with pd.option_context("future.infer_string", False):  # it knows text only as objects
                return timed(lambda: Chefboost.fit(table.copy(), config, silent=True))
        finally:
            sys.path.remove(folder)


def j48_seconds(X, y):
    """The time to build the tree, cold and warm, without starting Java or reading the file."""
    table, header = X.assign(target=y), "@relation data\n"
    for name in table:
        kind = "numeric"
        if table[name].dtype == "category":
            kind = "{" + ",".join(map(str, range(len(table[name].cat.categories)))) + "}"
            table[name] = table[name].cat.codes
        header += f"@attribute {name} {kind}\n"
    with TemporaryDirectory() as folder, chdir(folder):
        rows = table.to_csv(header=False, index=False)
        Path("data.arff").write_text(f"{header}@data\n{rows}", encoding="utf-8")
        Path("Timer.java").write_text(J48_TIMER, encoding="utf-8")
        command = ["java", "-cp", str(WEKA_JAR), "Timer.java"]
        return map(float, subprocess.check_output(command, text=True).split())


def chaid_seconds(X, y, depth):
    """The package cannot bin, so it is given our bins, made outside its timing."""
    from CHAID import Tree

    kinds = {name: "nominal" if X[name].dtype == "category" else "ordinal" for name in X}
    table = pd.DataFrame({"target": y.cat.codes})
    for name, kind in kinds.items():
        if kind == "nominal":
            table[name] = X[name].cat.codes
        else:
            values = X[name].to_numpy(float)
            table[name] = bin_edges(values, 10).searchsorted(values)
    return timed(lambda: Tree.from_pandas_df(table, kinds, "target", max_depth=depth).build_tree())


def run():
    credit = weka.load("credit-g")
    tables = {"credit-g": credit} | {f"{n:,} rows": made_up(n) for n in (150, 10_000, 100_000)}

    for name, (X, y) in tables.items():
        work, ours = f"C4.5 fit, {name}", timed(partial(C45().fit, X, y))
        if name == "credit-g" and find_spec("chefboost"):
            yield Row(work, ours, chefboost_seconds(X, y), "chefboost, which does not prune")
        if shutil.which("javac") and WEKA_JAR.exists():
            cold, warm = j48_seconds(X, y)
            yield Row(work, ours, cold, f"J48's first fit; {warm:.3g} s after 2 s of fits")
        else:
            yield Row(work, ours, None, "J48 is not installed")

    for name, depth in [("credit-g", 2), *((name, 4) for name in tables)]:
        X, y = tables[name]
        ours = timed(partial(CHAID(max_depth=depth, **CHAID_LIMITS).fit, X, y))
        peer = chaid_seconds(X, y, depth) if find_spec("CHAID") else None
        yield Row(f"CHAID fit, depth {depth}, {name}", ours, peer, "the CHAID package")

    for name, (X, y) in tables.items():
        yield Row(f"C5.0 fit, {name}", timed(partial(C50().fit, X, y)))
    yield Row("C5.0 fit, 10 trials, credit-g", timed(partial(C50(trials=10).fit, *credit)))
    yield Row("C5.0 fit, rule set, credit-g", timed(partial(C50(rule_set=True).fit, *credit)))
