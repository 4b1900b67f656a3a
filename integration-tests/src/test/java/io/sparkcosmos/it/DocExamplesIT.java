package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.sparkcosmos.emulator.CosmosEmulator;
import io.sparkcosmos.emulator.EmulatorSettings;
import io.sparkcosmos.shell.Statement;
import io.sparkcosmos.shell.StatementSplitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the SQL of each page and example in order, against an empty emulator of its own. */
class DocExamplesIT {
  private static final Path ROOT = Path.of(System.getProperty("project.root"));
  private static final Pattern SQL_BLOCK = Pattern.compile("(?ims)^ *```sql\\b[^\n]*(.*?)^ *```");

  @ParameterizedTest(name = "{0}")
  @MethodSource("filesWithSql")
  void runs(Path file, @TempDir Path metadata) throws Exception {
    try (var emulator = CosmosEmulator.start(EmulatorSettings.defaults())) {
      SparkSession spark = SharedSpark.newSession();
      spark
          .conf()
          .set(SharedSpark.CATALOG_OPTION + "accountEndpoint", emulator.endpoint().toString());
      spark.conf().set(SharedSpark.CATALOG_OPTION + "accountKey", emulator.key());
      spark.conf().set(SharedSpark.CATALOG_OPTION + "catalog.metadataPath", metadata.toString());
      for (Statement statement : statements(file)) {
        assertThatCode(() -> spark.sql(statement.text()).collectAsList())
            .as("%s, line %d", file, statement.line())
            .doesNotThrowAnyException();
      }
    }
  }

  @Test
  void findsTheSqlBlocksOfAPage() {
    assertThat(inMarkdown("```sql\nA;\nB\n```\n```text\nno\n```\n- x\n  ```sql\n  C\n  ```\n"))
        .containsExactly(new Statement("A", 2), new Statement("B", 3), new Statement("C", 10));
  }

  static List<Path> filesWithSql() throws IOException {
    var found = new ArrayList<Path>();
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.walk(ROOT.resolve("docs"));
        Stream<Path> examples = Files.walk(ROOT.resolve("examples"))) {
      for (Path file : Stream.concat(top, Stream.concat(docs, examples)).sorted().toList()) {
        if (!statements(file).isEmpty()) {
          found.add(ROOT.relativize(file));
        }
      }
    }
    return found;
  }

  private static List<Statement> statements(Path file) throws IOException {
    if (file.toString().endsWith(".sql")) {
      return StatementSplitter.split(Files.readString(ROOT.resolve(file)));
    }
    if (file.toString().endsWith(".md")) {
      return inMarkdown(Files.readString(ROOT.resolve(file)));
    }
    return List.of();
  }

  private static List<Statement> inMarkdown(String page) {
    var statements = new ArrayList<Statement>();
    for (Matcher block = SQL_BLOCK.matcher(page); block.find(); ) {
      String linesAbove = page.substring(0, block.start(1)).replaceAll("[^\n]", "");
      statements.addAll(StatementSplitter.split(linesAbove + block.group(1)));
    }
    return statements;
  }
}
