package io.sparkcosmos.it.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the manual, named from the project's root. */
record Page(Path file, String text) {
  static final Path ROOT = Path.of(System.getProperty("project.root"));

  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```([^\n]*)(.*?)^ *```");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ +(.*)");

  /** A fenced block. Its code starts with the line break that ends the fence, on {@code line}. */
  record Block(String label, String code, int line) {}

  static Page read(Path file) throws IOException {
    return new Page(file, Files.readString(ROOT.resolve(file)));
  }

  static List<Page> all() throws IOException {
    var pages = new ArrayList<Page>();
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      for (Path file : Stream.concat(top, docs).sorted().toList()) {
        if (file.toString().endsWith(".md")) {
          pages.add(read(ROOT.relativize(file)));
        }
      }
    }
    return pages;
  }

  List<Block> blocks() {
    return BLOCK
        .matcher(text)
        .results()
        .map(
            block ->
                new Block(
                    block.group(1).strip(),
                    block.group(2),
                    (int) text.substring(0, block.start(2)).lines().count()))
        .toList();
  }

  List<String> relativeLinks() {
    return LINK.matcher(prose())
        .results()
        .map(link -> link.group(1))
        .filter(target -> !target.contains("://"))
        .toList();
  }

  /** As GitHub derives them from the headings. */
  List<String> anchors() {
    return HEADING
        .matcher(prose())
        .results()
        .map(heading -> heading.group(1).strip().toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
        .toList();
  }

  private String prose() {
    return BLOCK.matcher(text).replaceAll("");
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
