package dev.sluice.soak;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Server;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How the soak says the same things to each kind of engine. Every engine holds numbered items. A write leaves a mark
 * that would show twice if it ran twice, and spells the mark as a name too, since names survive in the audit trail.
 */
enum Speech {
    SQL,
    REDIS,
    MONGO,
    SEARCH;

    static final int ITEMS = 200;

    static Speech of(Backend backend) {
        return switch (backend) {
            case REDIS -> REDIS;
            case MONGODB -> MONGO;
            case OPENSEARCH, ELASTICSEARCH -> SEARCH;
            case POSTGRESQL, PGBOUNCER, MYSQL, MARIADB, SQLITE, DB2 -> SQL;
        };
    }

    static String item(int id) {
        return "item-%03d".formatted(id);
    }

    boolean writes() {
        return this != SEARCH;
    }

    /** Redis is told to keep every write that it confirms, as MongoDB is by {@link #urlOptions}. */
    String[] serverArguments() {
        return this == REDIS
                ? "--appendonly yes --appendfsync always --user %s on >%s ~* +@all"
                        .formatted(Server.USER, Server.PASSWORD)
                        .split(" ")
                : new String[0];
    }

    String urlOptions() {
        return this == MONGO ? "?journal=true" : "";
    }

    /** An undo needs a key that is not given out again. The mark as a key would hide a write that ran twice. */
    List<String> setUp(Backend backend) {
        String key = backend == Backend.SQLITE ? "integer PRIMARY KEY AUTOINCREMENT" : "serial PRIMARY KEY";
        return switch (this) {
            case SQL ->
                List.of(
                        "CREATE TABLE items (id integer PRIMARY KEY, label varchar(20))",
                        "INSERT INTO items VALUES " + items("(%d, '%s')", ","),
                        "CREATE TABLE marks (id " + key + ", mark varchar(20))");
            case REDIS -> List.of("RPUSH items " + items("%2$s", " "));
            case MONGO ->
                List.of(
                        "{insert: 'items', documents: [" + items("{_id: %d, label: '%s'}", ",") + "]}",
                        "{create: 'marks'}",
                        "{createUser: '%s', pwd: '%s', roles: ['readWrite'], writeConcern: {j: true}}"
                                .formatted(Server.USER, Server.PASSWORD));
            case SEARCH ->
                List.of("POST /items/_bulk?refresh=true "
                        + items("{\"index\":{}}\n{\"id\":%d,\"label\":\"%s\"}\n", ""));
        };
    }

    Map<String, Object> read(int id) {
        return switch (this) {
            case SQL -> Map.of("query", "SELECT label FROM items WHERE id = ?", "params", List.of(id));
            case REDIS -> Map.of("query", "LINDEX items " + id);
            case MONGO -> on("items", "{'op':'find','filter':{'_id':" + id + "}}");
            case SEARCH -> on("items", "{'query':{'term':{'id':" + id + "}}}");
        };
    }

    /** What the guard refuses. */
    Map<String, Object> forbidden() {
        return switch (this) {
            case SQL -> Map.of("query", "SELECT 1; COMMIT");
            case REDIS -> Map.of("query", "FLUSHALL");
            case MONGO -> on("items", "{'op':'find','filter':{'$where':'true'}}");
            case SEARCH -> on("items", "{'query':{'script':{'script':'true'}}}");
        };
    }

    /** What passes the guard, and the server rejects. */
    Map<String, Object> mistaken() {
        return switch (this) {
            case SQL -> Map.of("query", "SELECT lable FROM items");
            case REDIS -> Map.of("query", "HGET items label");
            case MONGO -> on("itemz", "{'op':'find'}");
            case SEARCH -> on("itemz", "{}");
        };
    }

    /** A read that would run for hours. The guards of the other two let none through. */
    Optional<Map<String, Object>> endless() {
        return switch (this) {
            case SQL ->
                Optional.of(
                        Map.of(
                                "query",
                                "SELECT max(a.id + b.id + c.id + d.id + e.id) FROM items a, items b, items c, items d, items e"));
            case MONGO ->
                Optional.of(on(
                        "items",
                        "{'op':'aggregate','pipeline':["
                                + "{'$set':{'n':{'$range':[0,999]}}},{'$unwind':'$n'},".repeat(3)
                                + "{'$count':'n'}]}"));
            case REDIS, SEARCH -> Optional.empty();
        };
    }

    Map<String, Object> write(String mark) {
        return switch (this) {
            case SQL -> Map.of("query", "INSERT INTO marks (mark) SELECT '%1$s' AS %1$s".formatted(mark));
            case REDIS -> Map.of("query", "RPUSH %1$s %1$s".formatted(mark));
            case MONGO ->
                on(
                        "marks",
                        "{'op':'update','upsert':true,'filter':{'_id':%s},'update':{'$push':{'%2$s':'%2$s'}}}"
                                .formatted(mark.replaceAll("\\D", ""), mark));
            case SEARCH -> throw new IllegalStateException("Search connections are read-only");
        };
    }

    /** The administrator's command whose reply holds each mark as often as it was written. */
    String storedMarks() {
        return switch (this) {
            case SQL -> "SELECT mark FROM marks";
            case REDIS ->
                "EVAL \"local all = {} for _, key in ipairs(redis.call('KEYS', 'mark*')) do"
                        + " all[#all + 1] = redis.call('LRANGE', key, 0, -1) end return all\" 0";
            case MONGO ->
                "{aggregate: 'marks', cursor: {batchSize: 1000000}, pipeline: ["
                        + "{$project: {fields: {$objectToArray: '$$ROOT'}}}, {$project: {values: '$fields.v'}}]}";
            case SEARCH -> throw new IllegalStateException("Search connections are read-only");
        };
    }

    private static Map<String, Object> on(String target, String json) {
        return Map.of("target", target, "query", json.replace('\'', '"'));
    }

    private static String items(String format, String separator) {
        return IntStream.range(0, ITEMS)
                .mapToObj(id -> format.formatted(id, item(id)))
                .collect(Collectors.joining(separator));
    }
}
