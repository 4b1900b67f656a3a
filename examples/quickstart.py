"""Creates a container, loads it, queries it, patches a document and deletes one.

    export COSMOS_ENDPOINT=https://NAME.documents.azure.com:443/ COSMOS_KEY=...
    spark-submit --jars spark-cosmos.jar examples/quickstart.py

It works in a new database of its own, which it drops at the end.
"""

import os
import uuid
from datetime import date

from pyspark.sql import SparkSession
from pyspark.sql.functions import col

DATABASE = f"quickstart_{uuid.uuid4().hex[:8]}"
ACCOUNT = {
    "spark.cosmos.accountEndpoint": os.environ["COSMOS_ENDPOINT"],
    "spark.cosmos.accountKey": os.environ["COSMOS_KEY"],
}
PLANTS = {**ACCOUNT, "spark.cosmos.database": DATABASE, "spark.cosmos.container": "plants"}

spark = SparkSession.builder.appName("quickstart").getOrCreate()
spark.conf.set("spark.sql.catalog.cosmos", "io.sparkcosmos.catalog.CosmosCatalog")
for name, value in ACCOUNT.items():
    spark.conf.set(f"spark.sql.catalog.cosmos.{name}", value)


def read():
    return spark.read.format("cosmos.oltp").options(**PLANTS).load()


def write(rows, options):
    rows.write.format("cosmos.oltp").options(**PLANTS, **options).mode("append").save()


def check(result, expected):
    found = sorted(tuple(row) for row in result.collect())
    if found != expected:
        raise AssertionError(f"Expected {expected}, but found {found}")
    print(found)


# Create
spark.sql(f"CREATE DATABASE cosmos.{DATABASE}")
try:
    spark.sql(
        f"""CREATE TABLE cosmos.{DATABASE}.plants USING cosmos.oltp
            TBLPROPERTIES (partitionKeyPath = '/bed', manualThroughput = '400')"""
    )

    # Ingest
    seedlings = spark.createDataFrame(
        [
            ("basil", "herbs", 40, date(2026, 4, 2)),
            ("thyme", "herbs", 6, date(2026, 3, 18)),
            ("leek", "vegetables", 25, date(2026, 2, 27)),
        ],
        "id STRING, bed STRING, stock INT, sown DATE",
    )
    write(seedlings, {})

    # Query. The columns are inferred, and dates are stored as ISO text.
    check(
        read().where(col("stock") > 10).select("id", "sown"),
        [("basil", "2026-04-02"), ("leek", "2026-02-27")],
    )
    check(
        spark.sql(f"SELECT bed, sum(stock) FROM cosmos.{DATABASE}.plants GROUP BY bed"),
        [("herbs", 46), ("vegetables", 25)],
    )

    # Patch: add to the stock and set a note. The other properties stay.
    write(
        spark.sql("SELECT 'thyme' id, 'herbs' bed, 12 stock, 'repotted' note"),
        {
            "spark.cosmos.write.strategy": "ItemPatch",
            "spark.cosmos.write.patch.defaultOperationType": "Set",
            "spark.cosmos.write.patch.columnConfigs": "col(stock).op(increment)",
        },
    )
    check(
        read().where("id = 'thyme'").select("stock", "note", "sown"),
        [(18, "repotted", "2026-03-18")],
    )

    # Delete: a row needs only the id and the partition key.
    write(
        spark.sql("SELECT 'leek' id, 'vegetables' bed"),
        {"spark.cosmos.write.strategy": "ItemDelete"},
    )
    check(read().select("id"), [("basil",), ("thyme",)])
finally:
    spark.sql(f"DROP DATABASE cosmos.{DATABASE} CASCADE")
    spark.stop()

print("Quick start passed")
