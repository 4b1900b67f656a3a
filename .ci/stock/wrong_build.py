"""With the Spark 3.5 bundle on Spark 4, each entry point must name the bundle to use."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
java = spark._jvm


def refuses(action):
    try:
        action()
    except Exception as error:
        assert "Use spark-cosmos_2.13 instead." in str(error), error
    else:
        raise AssertionError("The wrong build was not refused")


refuses(lambda: spark.sql("SHOW DATABASES IN cosmos"))
refuses(lambda: spark.read.format("cosmos.oltp").load())
refuses(lambda: spark.range(1).write.format("cosmos.oltp").mode("append").save())
refuses(
    lambda: java.org.apache.spark.sql.SparkSession.builder()
    .withExtensions(java.io.sparkcosmos.catalog.CosmosExtensions())
    .getOrCreate()
)

# Spark loads every registered format to find any one, so ours must not break the others.
spark.range(1).write.format("noop").mode("append").save()
print("The wrong build was refused")
