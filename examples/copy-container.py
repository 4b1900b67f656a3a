"""Brings a copy of a container up to date, deletes included, while applications write to it.

    export COSMOS_ENDPOINT=https://NAME.documents.azure.com:443/ COSMOS_KEY=...
    spark-submit --jars spark-cosmos.jar examples/copy-container.py \\
        shop orders orders_copy customer /checkpoints/orders_copy

The first run creates the copy and loads it. Each later one applies the changes since, and stops;
without the trigger at the end it would follow them for good. After a failure, run it again.
A new checkpoint needs a new copy, as the old one may hold documents that were deleted meanwhile.

The account needs continuous backup and the change feed of all versions and deletes.
"""

import argparse
import os

from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import coalesce, col, raise_error, row_number

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("database")
parser.add_argument("source")
parser.add_argument("copy")
parser.add_argument("key", help="the source's partition key: one top-level property, never null")
parser.add_argument("checkpoint", help="a folder")
args = parser.parse_args()

SOURCE = f"cosmos.`{args.database}`.`{args.source}`"
COPY = f"cosmos.`{args.database}`.`{args.copy}`"
KEY = f"`{args.key}`"
NAME = ["id"] if args.key == "id" else ["id", KEY]
ACCOUNT = {
    "spark.cosmos.accountEndpoint": os.environ["COSMOS_ENDPOINT"],
    "spark.cosmos.accountKey": os.environ["COSMOS_KEY"],
}
FEED = {
    **ACCOUNT,
    "spark.cosmos.database": args.database,
    "spark.cosmos.container": args.source,
    "spark.cosmos.changeFeed.mode": "AllVersionsAndDeletes",
    "spark.cosmos.changeFeed.startFrom": "Now",
}

spark = (
    SparkSession.builder.appName("copy-container")
    # With the extension, a MERGE looks its documents up instead of scanning the copy.
    .config("spark.sql.extensions", "io.sparkcosmos.catalog.CosmosExtensions").getOrCreate()
)
spark.conf.set("spark.sql.catalog.cosmos", "io.sparkcosmos.catalog.CosmosCatalog")
for name, value in ACCOUNT.items():
    spark.conf.set(f"spark.sql.catalog.cosmos.{name}", value)

# _rawBody carries a whole document, so the copy needs no column for any other property.
types = spark.table(SOURCE).select(*NAME, "_rawBody").dtypes
columns = ", ".join(f"`{name}` {kind}" for name, kind in types)
spark.sql(f"CREATE TABLE IF NOT EXISTS {COPY} ({columns}) USING cosmos.oltp PARTITIONED BY ({KEY})")


def apply(changes, batch_number):
    """Safe to repeat, so a batch that Spark replays does no harm."""
    session = changes.sparkSession
    if batch_number == 0:
        # The feed's start is fixed by now, so whatever this scan misses comes as a change.
        # A replica that lags could miss something older.
        documents = session.read.option("spark.cosmos.read.consistencyStrategy", "LatestCommitted")
        documents.table(SOURCE).select(*NAME, "_rawBody").writeTo(COPY).append()

    newest_first = Window.partitionBy(*NAME).orderBy(col("_lsn").desc())
    last = changes.withColumn("_age", row_number().over(newest_first)).where("_age = 1")
    last.createOrReplaceTempView("last_changes")
    session.sql(
        f"""MERGE INTO {COPY} t USING last_changes s
            ON {" AND ".join(f"t.{name} = s.{name}" for name in NAME)}
            WHEN MATCHED AND s.operationType = 'delete' THEN DELETE
            WHEN MATCHED THEN UPDATE SET _rawBody = s._rawBody
            WHEN NOT MATCHED AND s.operationType != 'delete' THEN INSERT *"""
    )


(
    spark.readStream.format("cosmos.oltp.changeFeed")
    .options(**FEED)
    .schema(f"{columns}, _lsn BIGINT, operationType STRING")
    .load()
    # A NULL would match nothing in the MERGE, and so leave a deleted document in the copy.
    .withColumn(args.key, coalesce(KEY, raise_error(f"A changed document has no {args.key}")))
    .writeStream.foreachBatch(apply)
    .option("checkpointLocation", args.checkpoint)
    .trigger(availableNow=True)
    .start()
    .awaitTermination()
)
