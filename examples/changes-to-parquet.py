"""Appends what has changed in a container since the last run to Parquet files, and stops.

    export COSMOS_ENDPOINT=https://NAME.documents.azure.com:443/ COSMOS_KEY=...
    spark-submit --jars spark-cosmos.jar examples/changes-to-parquet.py shop orders /data/orders

The first run takes every document. A row is one version of a document; of several, the one with
the highest _lsn is the newest. This feed shows no deletes, and may skip a version that was
replaced before it was read. Read the files through Spark, which passes over those of a failed run:

    spark.read.parquet("/data/orders/parquet")
"""

import argparse
import os

from pyspark.sql import SparkSession

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("database")
parser.add_argument("container")
parser.add_argument("folder", help="gets the folders parquet and checkpoint, which belong together")
args = parser.parse_args()

FEED = {
    "spark.cosmos.accountEndpoint": os.environ["COSMOS_ENDPOINT"],
    "spark.cosmos.accountKey": os.environ["COSMOS_KEY"],
    "spark.cosmos.database": args.database,
    "spark.cosmos.container": args.container,
    "spark.cosmos.changeFeed.startFrom": "Beginning",
    # A failure costs at most one batch of about this size.
    "spark.cosmos.changeFeed.itemCountPerTriggerHint": "100000",
    # Inferred columns could differ from run to run. _rawBody holds the whole document as JSON.
    "spark.cosmos.read.inferSchema.enabled": "false",
}

spark = SparkSession.builder.appName("changes-to-parquet").getOrCreate()
(
    spark.readStream.format("cosmos.oltp.changeFeed")
    .options(**FEED)
    .load()
    .select("id", "_ts", "_lsn", "_rawBody")
    .writeStream.format("parquet")
    .option("checkpointLocation", f"{args.folder}/checkpoint")
    .trigger(availableNow=True)
    .start(f"{args.folder}/parquet")
    .awaitTermination()
)
