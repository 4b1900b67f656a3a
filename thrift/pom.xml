<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sparkcosmos</groupId>
    <artifactId>spark-cosmos-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark-cosmos-thrift</artifactId>
  <description>Lets Spark's Thrift server list a catalog plugin; in the bundle</description>

  <!-- Compiled against Spark 3.5 for both lines, so it must not use Scala's collections. -->
  <properties>
    <jackson.version>${spark35.jackson.version}</jackson.version>
    <netty.version>${spark35.netty.version}</netty.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive-thriftserver_2.12</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
