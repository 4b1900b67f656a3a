package io.sparkcosmos.benchmark.scenario;

import io.sparkcosmos.benchmark.measure.Contender;
import io.sparkcosmos.benchmark.measure.Contest;
import io.sparkcosmos.benchmark.measure.Result;
import io.sparkcosmos.benchmark.rival.Place;
import io.sparkcosmos.benchmark.rival.Rival;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads of a whole container. */
final class Scans {
  private static final int PARTITIONS = 4;

  private Scans() {}

  static Result wide(Bench bench) {
    return compare(bench, 600_000, 1.2, Orders.SCHEMA.fieldNames());
  }

  static Result narrow(Bench bench) {
    // More rows, or the cost of planning a statement would be a third of the product's.
    return compare(bench, 1_200_000, 3, "customer", "status", "total");
  }

  private static Result compare(Bench bench, long fullRows, double aim, String... columns) {
    long rows = bench.size().of(fullRows);
    Orders.load(bench, "orders", PARTITIONS, rows);
    Place place = bench.place("orders");
    SparkSession spark = bench.spark();
    Function<Dataset<Row>, String> read = orders -> Orders.checksum(orders.selectExpr(columns));
    Map<Contender, Supplier<?>> runs =
        Map.of(
            Contender.PRODUCT, () -> read.apply(spark.table("orders")),
            Contender.BASELINE, () -> read.apply(Rival.SDK.read(spark, place, Orders.SCHEMA)),
            Contender.FLOOR, () -> read.apply(Rival.FLOOR.read(spark, place, Orders.SCHEMA)));
    return new Result.Comparison(
        "CPU µs per row", aim, Contest.cpuPerRow(runs, rows, bench.size().rounds()));
  }
}
