CREATE DATABASE cosmos.${db};
CREATE TABLE cosmos.${db}.t (id STRING) USING cosmos.oltp;
INSERT INTO cosmos.${db}.t VALUES ('a');
SELECT 'catalog', id FROM cosmos.${db}.t;

CREATE TEMPORARY VIEW t USING io.sparkcosmos.catalog.CosmosItemsSource OPTIONS (
  spark.cosmos.accountEndpoint '${env:COSMOS_ENDPOINT}', spark.cosmos.accountKey '${env:COSMOS_KEY}',
  spark.cosmos.database '${db}', spark.cosmos.container 't');
SELECT 'format', id FROM t;

SELECT 'version', cosmos.system.version();
