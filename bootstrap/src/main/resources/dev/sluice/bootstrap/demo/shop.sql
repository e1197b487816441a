CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  email TEXT NOT NULL UNIQUE,
  country TEXT NOT NULL,
  password_hash TEXT NOT NULL,
  settings JSON
);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, price_cents INTEGER NOT NULL);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  product_id INTEGER NOT NULL REFERENCES products (id),
  quantity INTEGER NOT NULL,
  status TEXT NOT NULL DEFAULT 'open',
  placed_on DATE NOT NULL
);
CREATE INDEX orders_by_customer ON orders (customer_id);
CREATE TABLE payroll (role TEXT PRIMARY KEY, monthly_cents INTEGER NOT NULL);

WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20)
INSERT INTO customers
SELECT i, 'customer' || i || '@example.com', substr('NZDEBRJP', 1 + i % 4 * 2, 2), hex(randomblob(16)),
       json_object('theme', 'dark', 'api_key', hex(randomblob(8)))
FROM n;

INSERT INTO products VALUES (1, 'Kettle', 4900), (2, 'Teapot', 3200), (3, 'Mug', 900);

WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120)
INSERT INTO orders
SELECT i, 1 + i * 7 % 20, 1 + i % 3, 1 + i % 5, iif(i % 6 = 0, 'open', 'shipped'), date('2026-01-01', i || ' days')
FROM n;

INSERT INTO payroll VALUES ('buyer', 410000), ('packer', 290000);
