package io.sparkcosmos.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;
import static org.junit.jupiter.api.condition.OS.MAC;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

/** The bundle must be able to sit beside any other jar, another Azure SDK included. */
class BundleIT {
  private static final Path BUNDLE = Path.of(System.getProperty("bundle.jar"));
  private static final String SHADED = "io.sparkcosmos.shaded.";

  private static List<String> files;

  @BeforeAll
  static void listFiles() throws IOException {
    try (var jar = new ZipFile(BUNDLE.toFile())) {
      files = jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }

  @Test
  void testsRunAgainstTheBundle() throws Exception {
    var source =
        Class.forName("io.sparkcosmos.core.error.ConnectorException")
            .getProtectionDomain()
            .getCodeSource();
    assertThat(Path.of(source.getLocation().toURI()).toRealPath()).isEqualTo(BUNDLE.toRealPath());
  }

  @Test
  void everyClassIsOursOrRelocated() {
    assertThat(files)
        .filteredOn(name -> name.endsWith(".class"))
        .isNotEmpty()
        .allMatch(name -> name.startsWith("io/sparkcosmos/"));
  }

  @Test
  void holdsNeitherTheSandboxNorWhatSparkProvides() {
    assertThat(files)
        .noneMatch(name -> name.startsWith("io/sparkcosmos/emulator/"))
        .noneMatch(name -> name.startsWith("io/sparkcosmos/shell/"))
        .noneMatch(name -> name.matches(".*(org/apache/spark|org/slf4j|shaded/scala)/.*"));
  }

  @Test
  void resourcesCannotShadowThoseOfAnotherJar() {
    assertThat(files)
        .filteredOn(name -> !name.startsWith("META-INF/"))
        .allMatch(name -> name.startsWith("io/sparkcosmos/") || name.startsWith("spark-cosmos"));
    assertThat(files)
        .filteredOn(name -> name.startsWith("META-INF/services/"))
        .allMatch(name -> name.contains("/" + SHADED) || name.contains("/org.apache.spark."));
    assertThat(files)
        .filteredOn(name -> name.startsWith("META-INF/native/"))
        .isNotEmpty()
        .allMatch(name -> name.contains("io_sparkcosmos_shaded_netty"));
  }

  @Test
  void carriesItsLicences() {
    assertThat(files)
        .contains(
            "META-INF/LICENSE",
            "META-INF/NOTICE",
            "META-INF/THIRD-PARTY.txt",
            "META-INF/license/LICENSE.boringssl.txt");
  }

  @Test
  void theSdkReadsItsVersionFromTheRenamedFile() throws Exception {
    var versions = Class.forName(SHADED + "com.azure.cosmos.implementation.HttpConstants$Versions");
    assertThat(versions.getField("AZURE_COSMOS_PROPERTIES_FILE_NAME").get(null)).isIn(files);
    assertThat(versions.getMethod("getSdkVersion").invoke(null)).asString().matches("4\\.[\\d.]+");
  }

  @Test
  @EnabledOnOs({LINUX, MAC})
  void nettyLoadsItsRenamedTlsLibrary() throws Exception {
    assertLoads("handler.ssl.OpenSsl");
  }

  @Test
  @EnabledOnOs(value = LINUX, architectures = "amd64")
  void nettyLoadsItsRenamedTransport() throws Exception {
    assertLoads("channel.epoll.Epoll");
  }

  private static void assertLoads(String nettyClass) throws Exception {
    var library = Class.forName(SHADED + "io.netty." + nettyClass);
    assertThat(library.getMethod("unavailabilityCause").invoke(null)).isNull();
  }
}
