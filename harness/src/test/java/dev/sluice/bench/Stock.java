package dev.sluice.bench;

import dev.sluice.testing.Backend;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What {@link ToolTimes} puts in one kind of engine, and how it asks for it. Orders and tables are numbered from 1.
 *
 * @param tables how many tables there usually are
 * @param table the command that makes a table, {@code t1} say, with a column such as {@code ref_1_code}
 * @param thousand the command that adds the nth thousand of orders, from 0
 * @param read the arguments that read the first so many orders
 * @param writes by name, the arguments that change so many orders, or other rows
 * @param topics those of {@code db_health} that the engine has
 */
record Stock(
        List<String> start,
        int tables,
        IntFunction<String> table,
        IntFunction<String> thousand,
        IntFunction<Map<String, ?>> read,
        Map<String, IntFunction<Map<String, ?>>> writes,
        List<String> topics) {

    private static final List<String> ALL_TOPICS = List.of("activity", "slow", "indexes", "space");

    static Stock of(Backend backend) {
        return switch (backend) {
            case REDIS -> redis();
            case MONGODB -> mongo();
            case OPENSEARCH -> search();
            case SQLITE -> sql(List.of("indexes", "space"));
            default -> sql(ALL_TOPICS);
        };
    }

    /** Each table refers to the customers, and each of the first hundred customers has an order that goes with them. */
    private static Stock sql(List<String> topics) {
        return new Stock(
                List.of(
                        "CREATE TABLE customers (id integer PRIMARY KEY, name varchar(40))",
                        "CREATE TABLE regions (id integer PRIMARY KEY, name varchar(40))",
                        """
                        CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, email varchar(40), total integer,
                          FOREIGN KEY (customer_id) REFERENCES customers (id) ON DELETE CASCADE)""",
                        "CREATE INDEX of_customer ON orders (customer_id)",
                        "INSERT INTO customers VALUES " + each(1, 101, ",", "(%d, 'Kim')"::formatted)),
                50,
                """
                CREATE TABLE t%d (id integer PRIMARY KEY, region_id integer, ref_%<d_code integer,
                  FOREIGN KEY (region_id) REFERENCES regions (id))"""::formatted,
                n -> "INSERT INTO orders VALUES "
                        + orders(
                                n, ",", id -> "(%d, %d, '%s', 0)".formatted(id, Math.min(id, 101), Workload.email(id))),
                rows -> Map.of("query", "SELECT * FROM orders WHERE id <= ? ORDER BY id", "params", List.of(rows)),
                Map.of(
                        "update",
                        rows -> Map.of("query", "UPDATE orders SET total = total + 1 WHERE id <= " + rows),
                        "delete with a cascade",
                        rows -> Map.of("query", "DELETE FROM customers WHERE id <= " + rows),
                        "insert",
                        rows -> Map.of(
                                "query",
                                "INSERT INTO customers VALUES "
                                        + each(201, 200 + rows, ",", "(%d, 'Lee')"::formatted))),
                topics);
    }

    private static Stock mongo() {
        IntFunction<String> first = "\"filter\": {\"_id\": {\"$lte\": %d}}"::formatted;
        return new Stock(
                List.of(),
                20,
                "{insert: 't%d', documents: [{ref_%<d_code: 1}]}"::formatted,
                n -> "{insert: 'orders', documents: [%s]}"
                        .formatted(orders(n, ",", id -> "{_id: %d, email: '%s'}".formatted(id, Workload.email(id)))),
                rows -> onOrders("{\"op\": \"find\", " + first.apply(rows) + "}"),
                Map.of(
                        "update",
                        rows -> onOrders("{\"op\": \"update\", \"many\": true, \"update\": {\"$inc\": {\"total\": 1}}, "
                                + first.apply(rows) + "}"),
                        "delete",
                        rows -> onOrders("{\"op\": \"delete\", \"many\": true, " + first.apply(rows) + "}")),
                ALL_TOPICS);
    }

    /** The orders are a list, and keys too. A table is a hash. */
    private static Stock redis() {
        return new Stock(
                List.of(),
                50,
                "HSET t%d ref_%<d_code 1"::formatted,
                n -> ("EVAL \"for n = %d, %d do redis.call('RPUSH', 'orders', 'user'..n..'@example.com');"
                                + " redis.call('SET', 'order:'..n, 'paid') end\" 0")
                        .formatted(n * 1_000 + 1, (n + 1) * 1_000),
                rows -> Map.of("query", "LRANGE orders 0 " + (rows - 1)),
                Map.of(
                        "update",
                        rows -> Map.of("query", "MSET " + each(1, rows, " ", "order:%d void"::formatted)),
                        "delete",
                        rows -> Map.of("query", "DEL " + each(1, rows, " ", "order:%d"::formatted))),
                List.of("activity", "slow", "space"));
    }

    private static Stock search() {
        return new Stock(
                List.of("PUT /orders {\"settings\": {\"number_of_replicas\": 0}}"),
                5,
                """
                PUT /t%d {"settings": {"number_of_replicas": 0},
                  "mappings": {"properties": {"ref_%<d_code": {"type": "integer"}}}}"""::formatted,
                n -> "POST /orders/_bulk?refresh&filter_path=errors "
                        + orders(
                                n,
                                "",
                                id -> "{\"index\":{}}\n{\"id\":%d,\"email\":\"%s\"}\n"
                                        .formatted(id, Workload.email(id))),
                rows -> onOrders("{\"size\":%d,\"query\":{\"range\":{\"id\":{\"lte\":%<d}}}}".formatted(rows)),
                Map.of(),
                List.of("activity", "slow", "space"));
    }

    private static Map<String, ?> onOrders(String query) {
        return Map.of("target", "orders", "query", query);
    }

    private static String orders(int thousand, String between, IntFunction<String> order) {
        return each(thousand * 1_000 + 1, (thousand + 1) * 1_000, between, order);
    }

    static String each(int first, int last, String between, IntFunction<String> part) {
        return IntStream.rangeClosed(first, last).mapToObj(part).collect(Collectors.joining(between));
    }
}
