-- Moves a container keyed by /device to the hierarchical key /tenant, /member.
-- Run it with: bin/cosmos-sql -f examples/hierarchical-key.sql
CREATE DATABASE cosmos.moving;

-- The old container. Its documents differ in their properties, and two share an id.
CREATE TABLE cosmos.moving.events USING cosmos.oltp TBLPROPERTIES (partitionKeyPath = '/device');
INSERT INTO cosmos.moving.events SELECT * FROM VALUES
  ('{"id":"1","device":"phone","tenant":"acme","member":"u1","gps":{"lat":52.5}}'),
  ('{"id":"2","device":"phone","tenant":"acme","note":null}'),
  ('{"id":"1","device":"laptop","tenant":"zeta","member":"u1"}') AS given(_rawBody);

-- Ids that would collide under the new key: none here.
SELECT tenant, member, id, count(*) AS documents
FROM cosmos.moving.events GROUP BY tenant, member, id HAVING count(*) > 1;

-- Without declared columns, the new table takes each document whole. Every row is a create,
-- and a collision fails the statement, or is listed if spark.cosmos.write.quarantine.path is set.
CREATE TABLE cosmos.moving.events_by_member USING cosmos.oltp
TBLPROPERTIES (
  partitionKeyPath = '/tenant,/member',
  'spark.cosmos.write.strategy' = 'ItemAppend',
  'spark.cosmos.write.skipConflicts' = 'false');

INSERT INTO cosmos.moving.events_by_member SELECT _rawBody FROM cosmos.moving.events;

ALTER TABLE cosmos.moving.events_by_member
UNSET TBLPROPERTIES ('spark.cosmos.write.strategy', 'spark.cosmos.write.skipConflicts');

SELECT _rawBody FROM cosmos.moving.events_by_member WHERE tenant = 'acme' ORDER BY id;
