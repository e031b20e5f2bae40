"""The tables and figures of Barzokas, Papagiannopoulou and Tsoumakas (2020), from a folder of Greek books."""

import argparse
from pathlib import Path

import polars as pl

from wordtide import Result, Study
from wordtide.errors import WordNotFound

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path, help="the books, with their metadata tables")
parser.add_argument("output", type=Path, help="gets the tables, the figures and the study")
parser.add_argument("--pretrained", type=Path, help="vectors for Table 5, such as cc.el.300.vec")
parser.add_argument("--glosses", type=Path, help="a table of words and translations for the figures")
parser.add_argument("--sweep", default="2000-2004", help="the period to train on for Table 7")
parser.add_argument("--jobs", type=int)
arguments = parser.parse_args()
out, study = arguments.output, Study(arguments.output / "study", jobs=arguments.jobs)


def neighbours(name: str, *words: str, period: str | None = None) -> None:
    """A word with no vector is a finding, so it is reported and the script goes on."""
    try:
        result = study.neighbours(*words, period=period, glosses=arguments.glosses)
    except WordNotFound as error:
        print(f"{name}: {error}")
        return
    print(f"{name}:", *result.notes or ["written"])
    result.save(out / f"{name}.csv")
    result.plot(out / f"{name}.svg")


def count(name: str, books: pl.DataFrame, *by: pl.Expr) -> None:
    table = books.group_by(*by).agg(books=pl.len(), tokens=pl.sum("tokens"))
    first = table.columns[0]
    table = table.sort("books", first, descending=True).head(10) if first == "genre" else table.sort(pl.all())
    Result(name, table).save(out / f"{name}.csv")


study.add(arguments.corpus, recipe="barzokas", language="el")
folders = {
    path.stem: path.parent.relative_to(arguments.corpus).as_posix() for path in arguments.corpus.rglob("*")
}
books = study.documents().frame.with_columns(folder=pl.col("id").replace_strict(folders, default=""))
count("table-2", books, pl.col("folder"))
count("table-2-algorithm-1", books, pl.col("folder"), pl.col("verdict"))

# The paper counts by the authors' own columns and folders. Other corpora are counted by Wordtide's.
year, parsable = pl.col("year"), pl.col("status") == "used"
if {"tokensCount", "publishedYear"} <= set(books.columns):
    books = books.drop_nulls("tokensCount").with_columns(tokens=pl.col("tokensCount").cast(float).cast(int))
    year, parsable = pl.col("publishedYear").cast(int), pl.col("folder").str.ends_with("parsable")
width = pl.when(year < 1900).then(100).otherwise(10)
count("table-3", books, pl.when(year >= 1800).then(year // width * width).alias("from_year"))
if "type" in books.columns:
    count("table-4", books.filter(parsable), pl.col("type").fill_null("Unknown").alias("genre"))

# Table 7 starts from fastText's default of 5 epochs.
study.train(recipe="barzokas", periods=[arguments.sweep], epochs=5)
study.sweep(arguments.sweep).save(out / "table-7.csv")

fives = [f"{start}-{start + 4}" for start in range(1995, 2020, 5)]
study.train(recipe="barzokas", periods=fives)
neighbours("figure-2", "κρίση")

study.train(periods=["1980-1999", "2000-2019"])
neighbours("figure-3", "υπολογιστής")
neighbours("figure-4", "ποντίκι")
study.review().save(out / "review.xlsx")
study.export_aligned(out / "aligned", binary=True)

# The last model is of all the books, so also of those that are undated or from before 1970.
study.train(within="all", periods=["all"]).save(out / "all-books.csv")
neighbours("figure-1", "σκύλος", "λιοντάρι", "θείον")
neighbours("table-6", "ντομάτα")
if arguments.pretrained:
    study.import_vectors(arguments.pretrained, name="pretrained")
    neighbours("table-5", "ντομάτα", period="pretrained")
