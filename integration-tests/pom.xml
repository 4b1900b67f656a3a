<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sparkcosmos</groupId>
    <artifactId>spark-cosmos-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark-cosmos-integration-tests</artifactId>
  <description>SQL against the bundle jar, the real SDK and the emulator</description>

  <properties>
    <build.flavour>${spark.line}</build.flavour>
    <it.timeout.seconds>1200</it.timeout.seconds>
    <jackson.version>${spark.jackson.version}</jackson.version>
    <netty.version>${spark.netty.version}</netty.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.binary.version}</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sparkcosmos</groupId>
      <artifactId>spark-cosmos-catalog</artifactId>
      <classifier>bundle</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sparkcosmos</groupId>
      <artifactId>spark-cosmos-emulator</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.sparkcosmos</groupId>
      <artifactId>spark-cosmos-shell</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- So that the classes of these two are built before ArchitectureIT reads them. -->
    <dependency>
      <groupId>io.sparkcosmos</groupId>
      <artifactId>spark-cosmos-benchmarks</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.sparkcosmos</groupId>
      <artifactId>spark-cosmos-thrift-launcher</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <argLine>${test.jvm.flags} ${spark.jvm.flags}</argLine>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <!-- Two JVMs. The classes in each share one Spark and one emulator. -->
          <forkCount>2</forkCount>
          <reuseForks>true</reuseForks>
          <forkedProcessTimeoutInSeconds>${it.timeout.seconds}</forkedProcessTimeoutInSeconds>
          <includes>
            <include>**/*IT.java</include>
          </includes>
          <systemPropertyVariables>
            <project.root>${maven.multiModuleProjectDirectory}</project.root>
            <spark-line>${spark.line}</spark-line>
            <bundle.jar>${maven.multiModuleProjectDirectory}/catalog/target/spark-cosmos_${scala.binary.version}-${project.version}.jar</bundle.jar>
            <jqwik.database>${project.build.directory}/jqwik-database</jqwik.database>
            <jqwik.reporting.onlyfailures>true</jqwik.reporting.onlyfailures>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
