"""Runs everything that is serialized or crosses JVMs, on two executors that have a JVM each."""

import json
import os
import runpy
import sys
import time

from pages import run_pages
from pyspark.sql import SparkSession
from pyspark.sql.types import StringType

DEFINITION = '{"paths":["/tenant"],"kind":"Hash","version":2}'
OPTIONS = {
    "spark.cosmos.accountEndpoint": os.environ["COSMOS_ENDPOINT"],
    "spark.cosmos.accountKey": os.environ["COSMOS_KEY"],
    "spark.cosmos.database": "cluster",
    "spark.cosmos.container": "t",
}
TABLE = "cosmos.cluster.t"
ROOT = sys.argv[1]

spark = SparkSession.builder.getOrCreate()


def rows(result):
    frame = spark.sql(result) if isinstance(result, str) else result
    return sorted(tuple(row) for row in frame.collect())


def check(result, *expected):
    found = rows(result)
    assert found == sorted(expected), f"Expected {expected}, but found {found}"


def settings(options):
    return {**OPTIONS, **{f"spark.cosmos.{name}": value for name, value in options.items()}}


def read(options):
    return spark.read.format("cosmos.oltp").options(**settings(options)).load()


def write(query, options):
    spark.sql(query).write.format("cosmos.oltp").options(**settings(options)).mode("append").save()


def orders(start, end):
    """Four tasks' worth of rows, so that both executors take part."""
    return f"""SELECT string(id) id, concat('k', id % 10) tenant, int(id) n, DATE'2026-01-01' day,
               named_struct('tags', array('a'), 'price', 1.50) detail FROM range({start}, {end}, 1, 4)"""


def example(name, *arguments):
    """Runs it in this process, which saves starting a cluster for each."""
    sys.argv = [os.path.join(ROOT, "examples", name), *arguments]
    runpy.run_path(sys.argv[0], run_name="__main__")


def failure(action):
    try:
        action()
    except Exception as error:
        return str(error)
    raise AssertionError("Expected a failure")


def both_executors_have_a_jvm():
    process = "SELECT DISTINCT reflect('java.lang.System', 'getProperty', 'user.dir') FROM range(0, 8, 1, 8)"
    folders = {folder for (folder,) in rows(process)}
    assert len(folders) == 2 and os.getcwd() not in folders, folders


def insert_then_scan():
    spark.sql("CREATE DATABASE cosmos.cluster")
    spark.sql(
        f"""CREATE TABLE {TABLE} USING cosmos.oltp PARTITIONED BY (tenant)
            TBLPROPERTIES (manualThroughput = 10000) AS {orders(0, 100)}"""
    )
    check(f"SELECT count(*) FROM {TABLE}", (100,))
    check(
        f"SELECT id, detail.tags[0] FROM {TABLE} WHERE n > 97 AND day = DATE'2026-01-01'",
        ("98", "a"),
        ("99", "a"),
    )
    check(f"SELECT n FROM {TABLE} WHERE tenant = 'k7' AND id = '17'", (17,))
    check(f"SELECT sum(n) FROM {TABLE} WHERE tenant IN ('k1', 'k2')", (930,))
    check(read({"read.customQuery": "SELECT c.id FROM c WHERE c.n = 5"}).select("id"), ("5",))


def functions_and_udf_classes():
    for name in "GetFeedRangeForPartitionKeyValue", "GetOverlappingFeedRange":
        spark.udf.registerJavaFunction(name, f"io.sparkcosmos.udf.{name}", StringType())
    key = f"'{DEFINITION}', tenant"
    [(feed_range, by_class, overlapping, position, bucket)] = rows(
        f"""SELECT cosmos.system.feed_range({key}), GetFeedRangeForPartitionKeyValue({key}),
              GetOverlappingFeedRange({key}, array('-FF')), effective_key({key}), feed_bucket(1, {key})
            FROM {TABLE} WHERE n = 3"""
    )
    assert (by_class, overlapping, bucket) == (feed_range, "-FF", 0)
    assert feed_range.startswith(position + "-")
    one_key = read({"partitioning.feedRangeFilter": feed_range})
    check(one_key.groupBy("tenant").count(), ("k3", 10))


def lookup_join():
    join = spark.sql(
        f"""SELECT k.id, t.n FROM range(98, 102, 1, 2) k
            LEFT JOIN {TABLE} t ON t.tenant = concat('k', k.id % 10) AND t.id = string(k.id)"""
    )
    check(join, (98, 98), (99, 99), (100, None), (101, None))
    assert "CosmosLookupJoin" in join._jdf.queryExecution().executedPlan().toString()


def whole_container_inference():
    write("SELECT 'odd' id, 'k0' tenant, true rare", {})
    inferred = read({"read.inferSchema.fullScan": "true", "read.inferSchema.samplingSize": "1"})
    check(inferred.where("rare").select("id"), ("odd",))
    check(f"SELECT count(*) FROM {TABLE}.shape WHERE path LIKE '%rare'", (1,))


def write_strategies():
    write(orders(100, 120), {"write.bulk.transactional": "true", "write.strategy": "ItemAppend"})
    write(
        f"SELECT id, tenant, 1000 n FROM ({orders(100, 120)})",
        {"write.strategy": "ItemPatch", "write.patch.columnConfigs": "col(n).op(increment)"},
    )
    write(
        f"SELECT id, tenant, 'x' note FROM ({orders(100, 110)})",
        {"write.strategy": "ItemBulkUpdate"},
    )
    write("SELECT 'odd' id, 'k0' tenant", {"write.strategy": "ItemDelete"})
    check(
        read({}).selectExpr("count(*)", "count_if(n >= 1100)", "count(note)"),
        (120, 20, 10),
    )


def bad_rows():
    one_bad = "SELECT if(id = 0, 'a/b', 'good') id, 'q' tenant FROM range(0, 2, 1, 2)"
    message = failure(lambda: write(one_bad, {}))
    assert "a/b" in message and "ClassNotFound" not in message, message
    folder = os.path.abspath("quarantine")
    write(one_bad, {"write.quarantine.path": folder})
    check(f"SELECT count(*) FROM json.`{folder}` WHERE reason LIKE '%a/b%'", (1,))
    check(f"SELECT id FROM {TABLE} WHERE tenant = 'q'", ("good",))


def row_changes():
    spark.sql(f"DELETE FROM {TABLE} WHERE n >= 20 OR tenant = 'q'")
    spark.sql(f"UPDATE {TABLE} SET n = n + 1, detail.price = 2.25 WHERE n < 10")
    spark.sql(
        f"""MERGE INTO {TABLE} t USING ({orders(18, 22)}) s ON t.id = s.id AND t.tenant = s.tenant
            WHEN MATCHED AND s.n = 18 THEN DELETE
            WHEN MATCHED THEN UPDATE SET n = 0
            WHEN NOT MATCHED THEN INSERT *"""
    )
    check(
        f"SELECT count(*), sum(n), count_if(detail.price = 2.25) FROM {TABLE}",
        (21, sum(range(18)) + 10 + 20 + 21, 10),
    )


def overwrite():
    spark.sql(f"INSERT OVERWRITE {TABLE} {orders(20, 24)}")
    check(f"SELECT n FROM {TABLE}", (20,), (21,), (22,), (23,))
    spark.sql(f"TRUNCATE TABLE {TABLE}")
    check(f"SELECT count(*) FROM {TABLE}", (0,))


def throughput_cap():
    spark.conf.set("spark.cosmos.throughputControl.targetThroughput", "2000")
    spark.sql(f"INSERT INTO {TABLE} {orders(0, 400)}")
    check(f"SELECT sum(n) FROM {TABLE}", (sum(range(400)),))
    spark.conf.unset("spark.cosmos.throughputControl.targetThroughput")


def documents(table):
    """Without the properties that the service adds."""
    bodies = (json.loads(body) for (body,) in rows(f"SELECT _rawBody FROM {table}"))
    own = ({name: value for name, value in body.items() if name[0] != "_"} for body in bodies)
    return sorted(own, key=lambda document: document["id"])


def change_feed_examples():
    folder = os.path.abspath("feed")
    spark.sql(
        f"""CREATE TABLE cosmos.cluster.fed USING cosmos.oltp PARTITIONED BY (tenant)
            TBLPROPERTIES (manualThroughput = 10000) AS {orders(0, 20)}"""
    )

    def copy():
        example("copy-container.py", "cluster", "fed", "copy", "tenant", f"{folder}/copy")

    def run_both(versions_in_parquet, documents_in_copy):
        example("changes-to-parquet.py", "cluster", "fed", folder)
        check(
            f"SELECT id, get_json_object(_rawBody, '$.n') FROM parquet.`{folder}/parquet`",
            *versions_in_parquet,
        )
        copy()
        copied = documents("cosmos.cluster.copy")
        assert copied == documents("cosmos.cluster.fed") and len(copied) == documents_in_copy, copied

    first = [(str(n), str(n)) for n in range(20)]
    run_both(first, 20)
    untouched = "SELECT _etag FROM cosmos.cluster.copy WHERE id = '9'"
    [etag] = rows(untouched)

    spark.sql("DELETE FROM cosmos.cluster.fed WHERE n < 3")
    changed = "VALUES ('2', 'k2', 102), ('3', 'k3', 103), ('20', 'k0', 120) AS v(id, tenant, n)"
    write(changed, {"container": "fed"})
    run_both(first + [("2", "102"), ("3", "103"), ("20", "120")], 19)
    check(untouched, etag)

    write("SELECT 'keyless' id", {"container": "fed", "serialization.nullPartitionKey": "Absent"})
    message = failure(copy)
    assert "A changed document has no tenant" in message, message


def pages_of_the_manual():
    run_pages(spark, ROOT)


def quick_start():
    """Comes last, as it stops Spark."""
    example("quickstart.py")


for step in (
    both_executors_have_a_jvm,
    insert_then_scan,
    functions_and_udf_classes,
    lookup_join,
    whole_container_inference,
    write_strategies,
    bad_rows,
    row_changes,
    overwrite,
    throughput_cap,
    change_feed_examples,
    pages_of_the_manual,
    quick_start,
):
    start = time.monotonic()
    step()
    print(f"{step.__name__} passed in {time.monotonic() - start:.0f} s", flush=True)
