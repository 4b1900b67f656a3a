package io.sparkcosmos.catalog.filter;

import io.sparkcosmos.catalog.filter.Condition.Always;
import io.sparkcosmos.catalog.target.Target;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.StringContains;
import org.apache.spark.sql.sources.StringEndsWith;
import org.apache.spark.sql.sources.StringStartsWith;
import org.apache.spark.sql.types.StructType;

/** Shares a scan's filters out between the service and Spark. */
public final class PushedFilters {
  /** What the condition may add to a query, of the 512 KB that the service allows. */
  public static final int MAX_BYTES = 100_000;

  private static final int MAX_DEPTH = 48;

  private final Map<Filter, Condition> conditions = new LinkedHashMap<>();
  private final Set<Filter> settled = new HashSet<>();

  public PushedFilters(Target target, StructType tableSchema, List<Filter> filters) {
    Translator translator = new Translator(target, tableSchema);
    // Sorted, so that equal filters give equal scans, and with the null tests last.
    List<Filter> sorted =
        filters.stream()
            .distinct()
            .sorted(
                Comparator.comparing((Filter filter) -> filter instanceof IsNotNull)
                    .thenComparing(Filter::toString))
            .toList();
    int bytes = 0;
    for (Filter filter : sorted) {
      if (filter instanceof IsNotNull test
          && conditions.keySet().stream().anyMatch(other -> rejectsNull(other, test.attribute()))) {
        settled.add(filter);
        continue;
      }
      Match match = translator.whereTrue(filter);
      Condition condition = match.possibly();
      if (Clause.depth(condition) > MAX_DEPTH) {
        continue;
      }
      int size = Clause.of(condition).bytes();
      if (bytes + size <= MAX_BYTES && (match.isExact() || !condition.equals(Always.TRUE))) {
        bytes += size;
        conditions.put(filter, condition);
        if (match.isExact() && !translator.mayPassAMisfit(filter)) {
          settled.add(filter);
        }
      }
    }
  }

  /** Spark adds IS NOT NULL to every comparison, which says as much by itself. */
  private static boolean rejectsNull(Filter filter, String attribute) {
    Filter test = filter instanceof Not not ? not.child() : filter;
    boolean isComparison =
        test instanceof EqualTo
            || test instanceof LessThan
            || test instanceof LessThanOrEqual
            || test instanceof GreaterThan
            || test instanceof GreaterThanOrEqual
            || test instanceof StringStartsWith
            || test instanceof StringEndsWith
            || test instanceof StringContains
            || (test instanceof In in && in.values().length > 0);
    return isComparison && (test.references()[0] + ".").startsWith(attribute + ".");
  }

  /** The filters that narrow the query. */
  public Set<Filter> narrowing() {
    return conditions.keySet();
  }

  /** Whether Spark need not check the filter, given that it checks those that are not settled. */
  public boolean settles(Filter filter) {
    return settled.contains(filter);
  }

  /** The condition of the filters that pass {@code needed}. */
  public Clause clause(Predicate<Filter> needed) {
    return Clause.of(
        Condition.join(
            true,
            conditions.entrySet().stream()
                .filter(entry -> needed.test(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList()));
  }
}
