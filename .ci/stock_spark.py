"""Uses the bundle from PySpark, on the container that examples/tour.sql creates."""

import os

from pyspark.sql import SparkSession
from pyspark.sql.types import StringType

DEFINITION = '{"paths":["/tenant"],"kind":"Hash","version":2}'
SCHEMA = "id STRING, tenant STRING"
OPTIONS = {
    "spark.cosmos.accountEndpoint": os.environ["EMULATOR_ENDPOINT"],
    "spark.cosmos.accountKey": os.environ["EMULATOR_KEY"],
    "spark.cosmos.database": "shop",
    "spark.cosmos.container": "orders",
}

spark = SparkSession.builder.getOrCreate()

new_order = spark.sql("SELECT 'p1' AS id, 'initech' AS tenant")
new_order.write.format("cosmos.oltp").options(**OPTIONS).mode("append").save()

spark.udf.registerJavaFunction(
    "key_range", "io.sparkcosmos.udf.GetFeedRangeForPartitionKeyValue", StringType()
)
feed_range = spark.sql("SELECT key_range(?, 'initech')", args=[DEFINITION]).first()[0]

one_key = (
    spark.read.schema(SCHEMA)
    .format("cosmos.oltp")
    .options(**OPTIONS)
    .option("spark.cosmos.partitioning.feedRangeFilter", feed_range)
    .option("spark.cosmos.read.partitioning.strategy", "Restrictive")
    .load()
)
assert one_key.rdd.getNumPartitions() == 1
assert [tuple(row) for row in one_key.collect()] == [("p1", "initech")]

inferred = spark.read.format("cosmos.oltp").options(**OPTIONS).load()
assert sorted(row.id for row in inferred.collect()) == ["o1", "o2", "o3", "p1"]

spark.stop()
print("PySpark passed")
