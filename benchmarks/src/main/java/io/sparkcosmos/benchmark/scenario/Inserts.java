package io.sparkcosmos.benchmark.scenario;

import io.sparkcosmos.benchmark.measure.Contender;
import io.sparkcosmos.benchmark.measure.Contest;
import io.sparkcosmos.benchmark.measure.Result;
import io.sparkcosmos.benchmark.measure.Spread;
import io.sparkcosmos.benchmark.rival.Place;
import io.sparkcosmos.benchmark.rival.Rival;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Upserts of 1 KB rows into 16 physical partitions. */
final class Inserts {
  private static final int PARTITIONS = 16;
  private static final int GROUP = 10;

  private Inserts() {}

  static Result bulk(Bench bench) {
    long rows = bench.size().of(240_000);
    Dataset<Row> orders = Orders.held(bench, rows, 1);
    return compare(
        bench,
        orders,
        rows,
        2,
        Map.of(Contender.BASELINE, Rival.SDK, Contender.FLOOR, Rival.FLOOR));
  }

  static Result transactional(Bench bench) {
    long rows = bench.size().of(160_000);
    bench.sql("SET spark.cosmos.write.bulk.transactional = true");
    Dataset<Row> orders = Orders.held(bench, rows, GROUP);
    return compare(bench, orders, rows, 1.2, Map.of(Contender.BASELINE, Rival.SDK_TRANSACTIONS));
  }

  private static Result compare(
      Bench bench, Dataset<Row> orders, long rows, double aim, Map<Contender, Rival> rivals) {
    Map<Contender, Runnable> writes = new EnumMap<>(Contender.class);
    writes.put(Contender.PRODUCT, () -> orders.write().insertInto(Contender.PRODUCT.label()));
    rivals.forEach(
        (contender, rival) -> {
          Place place = bench.place(contender.label());
          writes.put(contender, () -> rival.write(orders, place));
        });
    Map<Contender, Supplier<?>> runs = new EnumMap<>(Contender.class);
    writes.forEach(
        (contender, write) -> {
          bench.create(contender.label(), PARTITIONS, Orders.COLUMNS);
          runs.put(contender, () -> bench.server().during(write).operations());
        });
    Map<Contender, Spread> costs = Contest.cpuPerRow(runs, rows, bench.size().rounds());
    Contest.requireSame(
        writes.keySet().stream()
            .collect(
                Collectors.toMap(Contender::label, each -> bench.server().checksum(each.label()))));
    return new Result.Comparison("CPU µs per row", aim, costs);
  }
}
