"""Exports score as the model does, on real engines.

PostgreSQL runs where STEELYARD_TEST_POSTGRES holds a connection string for psql, and Spark
where pyspark is installed.
"""

import io
import os
import sqlite3
import subprocess

import duckdb
import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

import steelyard

# No score may depend on the zone of the session.
ZONE = "America/Sao_Paulo"
ODD = 'it\'s "odd"; --'
LEVELS = ["O'Brien", 'say "hi"', "a\\b", "x'); DROP TABLE t; --", "Éclair", "${env}"]


def visits(rows, seed, classes=2):
    random = np.random.default_rng(seed)
    booked = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 700 * 24, rows), "h")
    wait = random.integers(0, 60, rows)
    X = pd.DataFrame(
        {
            "size": random.normal(size=rows).round(2),
            ODD: random.choice(LEVELS, rows),
            "shop": [f"s{code}" for code in random.zipf(1.3, rows) % 45],
            "clerk": [f"c{code}" for code in random.integers(0, 24, rows)],
            "booked": booked,
            "seen": booked.normalize() + pd.to_timedelta(wait, "D"),
            "member": random.choice(["yes", "no"], rows),
        }
    )
    X["weight"] = (X["size"] + random.normal(size=rows) / 2).round(1)
    in_cycles = (booked.month % 6 < 2) + 1.0 * (booked.weekday == 2) + (booked.hour < 6)
    risk = (
        X["size"] ** 2
        - X["weight"]
        + wait / 30
        + 2 * in_cycles
        + (X[ODD] == LEVELS[0])
        + random.logistic(size=rows)
    )
    y = pd.qcut(risk, [0, 0.8, 1] if classes == 2 else [0, 0.6, 0.85, 1], labels=False)
    for name in ["size", ODD, "shop", "seen"]:
        X[name] = X[name].mask(random.random(rows) < 0.08)
    X.loc[random.random(rows) < 0.03, "weight"] = -999
    return X, y.map({0: "fine", 1: "isn't", 2: "worst"})


def new_rows():
    X, _ = visits(150, 9)
    X.loc[:9, ODD] = "never seen"
    X.loc[10:19, "member"] = "YES"
    X.loc[20:24, "booked"] += pd.Timedelta(days=900)
    return X


def as_text(X):
    return X.assign(
        **{name: X[name].dt.strftime("%Y-%m-%d %H:%M:%S") for name in ["booked", "seen"]}
    )


def in_duckdb(model, X):
    database = duckdb.connect()
    database.sql(f"SET TimeZone = '{ZONE}'")
    database.register("new rows", X.assign(booked=X["booked"].dt.tz_localize("UTC")))
    return database.sql(steelyard.export(model, "sql", table="new rows")).df()


def in_sqlite(model, X):
    database = sqlite3.connect(":memory:")
    as_text(X).to_sql("t", database)
    found = pd.read_sql(steelyard.export(model, "sql", table="main.t", dialect="sqlite"), database)
    database.close()
    return found


def in_onnx(model, X):
    graph = steelyard.export(model, "onnx")
    onnx.checker.check_model(onnx.load_from_string(graph), full_check=True)
    session = onnxruntime.InferenceSession(graph)
    X = as_text(X)
    feed = {
        one.name: X[[one.name]].to_numpy(float)
        if one.type == "tensor(double)"
        else X[[one.name]].fillna("").to_numpy(object)
        for one in session.get_inputs()
    }
    names = [one.name for one in session.get_outputs()]
    return pd.DataFrame(
        {name: column[:, 0] for name, column in zip(names, session.run(None, feed), strict=True)}
    )


def in_postgres(model, X):
    server = os.environ.get("STEELYARD_TEST_POSTGRES") or pytest.skip(
        "no PostgreSQL server is named"
    )
    kinds = {"f": "float8", "M": "timestamp"}
    columns = ", ".join(
        '"{}" {}'.format(name.replace('"', '""'), kinds.get(X[name].dtype.kind, "text"))
        for name in X
    )
    query = steelyard.export(model, "sql", table="t", dialect="postgres")
    rows = X.assign(booked=X["booked"].dt.tz_localize("UTC")).to_csv(index=False, header=False)
    script = (
        f"SET TimeZone = '{ZONE}'; CREATE TEMP TABLE t ({columns});\n"
        "ALTER TABLE t ALTER booked TYPE timestamptz;\n"
        f"COPY t FROM STDIN CSV;\n{rows}\\.\n{query};"
    )
    psql = ["psql", "--quiet", "--csv", "--set", "ON_ERROR_STOP=1", server]
    return pd.read_csv(
        io.StringIO(
            subprocess.run(psql, input=script, text=True, stdout=subprocess.PIPE, check=True).stdout
        )
    )


def in_spark(model, X):
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder
    spark = (
        builder.master("local[1]")
        .config("spark.sql.session.timeZone", ZONE)
        .config("spark.driver.memory", "4g")
        .getOrCreate()
    )
    cells = as_text(X).assign(booked=lambda rows: rows["booked"] + "Z").astype(object)
    spark.createDataFrame(
        cells.where(cells.notna(), None).to_numpy().tolist(), list(X)
    ).createOrReplaceTempView("t")
    found = spark.sql(steelyard.export(model, "sql", table="t", dialect="spark"))
    return pd.DataFrame(found.collect(), columns=found.columns)


SPECS = [
    ("lda", "threshold", 2),
    ("logistic:l2=auto:gaps", "weight", 2),
    ("additive", "calibrate", 2),
    ("forest:trees=4", "none", 2),
    ("blend", "threshold", 2),
    ("logistic", "threshold", 3),
    ("additive", "none", 3),
    ("boost:trees=15", "threshold", 3),
    ("distance-ridge:n=20", "threshold", 3),
]


@pytest.fixture(scope="module", params=SPECS, ids=str)
def model(request):
    spec, method, classes = request.param
    with pytest.warns(UserWarning, match="-999"):
        return steelyard.Classifier(spec, method=method, trust=None).fit(*visits(900, 1, classes))


@pytest.mark.filterwarnings("ignore:column .* never saw")
@pytest.mark.parametrize("engine", [in_duckdb, in_sqlite, in_onnx, in_postgres, in_spark])
def test_an_engine_gives_the_model_s_scores(model, engine):
    X = new_rows()
    wanted, found = steelyard.predict(model, X), engine(model, X)
    assert found["class"].tolist() == wanted["class"].tolist()
    numbers = wanted.columns.drop("class")
    np.testing.assert_allclose(found[numbers], wanted[numbers], rtol=0, atol=1e-6)


@pytest.mark.parametrize("spelling", ["${:,.2f}", "{:.1f}%", "{:.2f} €"])
def test_sql_reads_amounts_as_they_are_spelled(spelling):
    random = np.random.default_rng(0)
    amounts = [spelling.format(value) for value in random.uniform(0, 3000, 80)]
    X = pd.DataFrame(
        {
            "id": range(80),
            "a": [text.replace(".", ",") if "€" in text else text for text in amounts],
        }
    )
    model = steelyard.LDA().fit(X[["a"]], np.arange(80) % 4 == 0)
    found = duckdb.sql(steelyard.export(model, "sql", table="X", keep="id")).df()
    assert found["id"].tolist() == list(range(80))
    np.testing.assert_allclose(found["score"], steelyard.predict(model, X[["a"]])["score"])


def test_what_has_no_counterpart_is_refused_by_name():
    X = pd.DataFrame(
        {"score": np.arange(60.0) % 7, "note": [f"a few words on {row}" for row in range(60)]}
    )
    y = np.arange(60) % 4 == 0
    with pytest.raises(ValueError, match="'note' holds text"):
        steelyard.export(steelyard.LDA().fit(X, y), "onnx")
    with pytest.raises(ValueError, match="qda cannot be exported"):
        steelyard.export(steelyard.QDA().fit(X[["score"]], y), "sql", table="t")
    with pytest.raises(ValueError, match="'score' cannot be exported"):
        steelyard.export(steelyard.LDA().fit(X[["score"]], y), "onnx")
