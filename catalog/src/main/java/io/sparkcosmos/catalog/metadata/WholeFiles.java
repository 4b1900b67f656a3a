package io.sparkcosmos.catalog.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.Options.CreateOpts;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;

/** Writes small files so that a reader, or a crash, never finds half of one. */
public final class WholeFiles {
  private WholeFiles() {}

  public static void replace(Path path, String text, Configuration hadoop) throws IOException {
    Path file = path.getFileSystem(hadoop).makeQualified(path);
    FileContext files = FileContext.getFileContext(file.toUri(), hadoop);
    Path draft = file.suffix("." + UUID.randomUUID() + ".tmp");
    try (OutputStream out =
        files.create(draft, EnumSet.of(CreateFlag.CREATE), CreateOpts.createParent())) {
      out.write(text.getBytes(UTF_8));
    }
    files.rename(draft, file, Rename.OVERWRITE);
  }
}
