package dev.sluice.bench;

import dev.sluice.testing.Database;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Generated customers, orders and lines in the proportions of TPC-H, in SQL that PostgreSQL and MySQL share. */
final class Shop {
    private Shop() {}

    /** There is an order for every four lines, and a customer for every ten orders. */
    static Database load(Database database, int lines) {
        int orders = lines / 4;
        int customers = orders / 10;
        database.execute(
                "CREATE TABLE thousand (n integer PRIMARY KEY)",
                IntStream.range(0, 1_000)
                        .mapToObj(n -> "(" + n + ")")
                        .collect(Collectors.joining(",", "INSERT INTO thousand VALUES ", "")),
                "CREATE TABLE customers (id integer PRIMARY KEY, email varchar(40), segment integer)",
                "INSERT INTO customers SELECT n, concat('user', n, '@example.com'), n % 5" + upTo(customers),
                "CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, placed_day integer, note varchar(40))",
                "INSERT INTO orders SELECT n, 1 + n %% %d, n * 7 %% 2400, concat('Order ', n, '.')".formatted(customers)
                        + upTo(orders),
                "ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers (id)",
                """
                CREATE TABLE items (order_id integer, quantity integer, price decimal(10, 2), discount decimal(3, 2),
                  flag integer, shipped_day integer)""",
                "INSERT INTO items SELECT 1 + n %% %d, 1 + n %% 50, n %% 9973, n %% 11 / 100.0, n %% 3, n * 13 %% 2500"
                                .formatted(orders)
                        + upTo(lines));
        return database;
    }

    private static String upTo(int count) {
        return """
             FROM (SELECT a.n * 1000 + b.n + 1 AS n FROM thousand a CROSS JOIN thousand b WHERE a.n <= %d) numbers
            WHERE n <= %d ORDER BY n""".formatted(count / 1_000, count);
    }
}
