-- Apply a day's changes to a container that an application is using.
-- Run it with: bin/cosmos-sql -f examples/nightly-merge.sql
-- With COSMOS_ENDPOINT and COSMOS_KEY set, it creates a billable container in that account.

CREATE DATABASE cosmos.retail;
CREATE TABLE cosmos.retail.products (
  id STRING, store STRING, price DECIMAL(10,2), revised DATE, stock INT)
  USING cosmos.oltp PARTITIONED BY (store) TBLPROPERTIES (manualThroughput = 4000);
INSERT INTO cosmos.retail.products VALUES
  ('nail',  'oslo', 0.10, DATE'2026-01-01', 500),
  ('bolt',  'oslo', 0.40, DATE'2026-01-01', 120),
  ('rivet', 'oslo', 0.25, DATE'2026-01-01', 0);

-- The application keeps the stock. The table needs no column for it, and it survives the merge.
ALTER TABLE cosmos.retail.products DROP COLUMN stock;

-- In a real job this is a file or another table.
CREATE TEMP VIEW price_feed AS SELECT * FROM VALUES
  ('nail',  'oslo', 0.11, DATE'2026-01-02', false),
  ('nail',  'oslo', 0.12, DATE'2026-01-03', false),
  ('rivet', 'oslo', NULL, DATE'2026-01-03', true),
  ('screw', 'oslo', 0.30, DATE'2026-01-03', false)
  AS feed(id, store, price, revised, withdrawn);

-- A MERGE takes one source row for each document, so keep the latest.
CREATE TEMP VIEW latest_prices AS
SELECT id, store, price, revised, withdrawn
FROM (SELECT *, row_number() OVER (PARTITION BY store, id ORDER BY revised DESC) AS place
      FROM price_feed)
WHERE place = 1;

-- Leave three quarters of the container's RU/s to the application.
SET spark.cosmos.throughputControl.targetThroughputThreshold = 0.25;

-- ON names the key and the id, so only these documents are read. After a conflict, run it again:
-- the rows that were already merged are not written twice.
MERGE INTO cosmos.retail.products t USING latest_prices s
ON t.store = s.store AND t.id = s.id
WHEN MATCHED AND s.withdrawn THEN DELETE
WHEN MATCHED AND s.revised > t.revised THEN UPDATE SET price = s.price, revised = s.revised
WHEN NOT MATCHED AND NOT s.withdrawn THEN
  INSERT (id, store, price, revised) VALUES (s.id, s.store, s.price, s.revised);

RESET spark.cosmos.throughputControl.targetThroughputThreshold;

SELECT id, price, revised, get_json_object(_rawBody, '$.stock') AS stock
FROM cosmos.retail.products ORDER BY id;
