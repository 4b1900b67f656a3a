package io.sparkcosmos.benchmark.scenario;

import io.sparkcosmos.benchmark.rival.Place;
import io.sparkcosmos.benchmark.server.Server;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The Spark and the server on which scenarios run. */
public record Bench(SparkSession spark, Server server, Size size) {
  public static final int TASKS = 2;

  private static final String CATALOG = "spark.sql.catalog.cosmos";

  public static Bench open(Server server, Size size, Path folder) {
    SparkSession spark =
        SparkSession.builder()
            .appName("benchmark")
            .master("local[" + TASKS + "]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.warehouse.dir", folder.toString())
            .config("spark.sql.shuffle.partitions", TASKS)
            .config("spark.sql.extensions", "io.sparkcosmos.catalog.CosmosExtensions")
            .config(CATALOG, "io.sparkcosmos.catalog.CosmosCatalog")
            .config(CATALOG + ".spark.cosmos.accountEndpoint", server.endpoint())
            .config(CATALOG + ".spark.cosmos.accountKey", server.key())
            .getOrCreate();
    spark.sql("CREATE DATABASE cosmos." + Server.DATABASE);
    spark.sql("USE cosmos." + Server.DATABASE);
    return new Bench(spark, server, size);
  }

  List<Row> sql(String text) {
    return spark.sql(text).collectAsList();
  }

  /** An empty container with the key {@code customer}, and these columns beside that and id. */
  void create(String table, int partitions, String columns) {
    server.create(table, partitions);
    sql("ALTER TABLE " + table + " ADD COLUMNS (" + columns + ")");
  }

  Place place(String container) {
    return new Place(server.endpoint(), server.key(), Server.DATABASE, container);
  }

  /** Leaves nothing of a scenario to burden the next. */
  public void clear() {
    spark.sparkContext().getPersistentRDDs().values().toList().foreach(rdd -> rdd.unpersist(true));
    sql("RESET");
    sql("SHOW TABLES").stream()
        .filter(table -> !table.getBoolean(2))
        .forEach(table -> sql("DROP TABLE " + table.getString(1)));
  }
}
