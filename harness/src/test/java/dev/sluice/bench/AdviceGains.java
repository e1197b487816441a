package dev.sluice.bench;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Builds what {@code explain} advises for ten slow queries over a million rows, and times each call before and after. */
final class AdviceGains {
    private static final int LEAST_RUNS = 3;
    private static final int LEAST_MILLIS = 500;
    private static final int WARM_UP_CALLS = 500;

    private record Case(String name, String sql, String collection, String mongo) {
        Case(String name, String sql, String mongo) {
            this(name, sql, "orders", mongo);
        }
    }

    private static final List<Case> CASES = List.of(
            new Case(
                    "One number",
                    "SELECT * FROM orders WHERE customer_id = 4711",
                    "'find','filter':{'customer_id':4711}"),
            new Case("One text", "SELECT * FROM orders WHERE code = 'R765432'", "'find','filter':{'code':'R765432'}"),
            new Case(
                    "Two equalities",
                    "SELECT count(*) FROM orders WHERE status = 'failed' AND region = 7",
                    "'count','filter':{'status':'failed','region':7}"),
            new Case(
                    "Equality and range",
                    "SELECT count(*) FROM orders WHERE region = 7 AND placed BETWEEN 500000 AND 510000",
                    "'count','filter':{'region':7,'placed':{'$gte':500000,'$lte':510000}}"),
            new Case(
                    "The latest",
                    "SELECT * FROM orders ORDER BY placed DESC LIMIT 20",
                    "'find','sort':{'placed':-1},'limit':20"),
            new Case(
                    "The largest of a kind",
                    "SELECT * FROM orders WHERE region = 7 ORDER BY total DESC LIMIT 20",
                    "'find','filter':{'region':7},'sort':{'total':-1},'limit':20"),
            new Case(
                    "Join",
                    "SELECT o.id FROM customers c JOIN orders o ON o.customer_id = c.id WHERE c.name = 'C4711'",
                    "customers",
                    "'aggregate','pipeline':[{'$match':{'name':'C4711'}},"
                            + "{'$lookup':{'from':'orders','localField':'_id','foreignField':'customer_id','as':'o'}}]"),
            new Case(
                    "OR",
                    "SELECT * FROM orders WHERE customer_id = 4711 OR code = 'R765432'",
                    "'find','filter':{'$or':[{'customer_id':4711},{'code':'R765432'}]}"),
            new Case(
                    "Prefix",
                    "SELECT * FROM orders WHERE code LIKE 'R76543%'",
                    "'find','filter':{'code':{'$regex':'^R76543'}}"),
            new Case(
                    "Sum of all rows",
                    "SELECT region, sum(total) FROM orders GROUP BY region",
                    "'aggregate','pipeline':[{'$group':{'_id':'$region','sum':{'$sum':'$total'}}}]"));

    private final Backend backend;
    private final Database database;
    private final Session session;

    private AdviceGains(Backend backend, Database database, Session session) {
        this.backend = backend;
        this.database = database;
        this.session = session;
    }

    static void print() {
        for (Backend backend :
                List.of(Backend.POSTGRESQL, Backend.SQLITE, Backend.MYSQL, Backend.MARIADB, Backend.MONGODB)) {
            try (Server server = backend.start(Wide.roomForTheData(backend))) {
                Database database = server.newDatabase();
                database.execute(backend == Backend.MONGODB ? documents() : rows(backend));
                String config = database.config("shop", "dev", "read", "ddl") + "limits = { timeout_ms = 120000 }\n";
                try (Session session = Sluice.with(config).serve()) {
                    Markdown.header(backend.name(), "Advice, ms", "Indexes", "Before, ms", "After, ms", "Times faster");
                    AdviceGains gains = new AdviceGains(backend, database, session);
                    gains.warmUp();
                    CASES.forEach(gains::measure);
                }
            }
        }
    }

    private void measure(Case slow) {
        Map<String, Object> query = backend == Backend.MONGODB
                ? Map.of("target", slow.collection(), "query", ("{'op':" + slow.mongo() + "}").replace('\'', '"'))
                : Map.of("query", slow.sql());
        Map<String, Object> plan = new HashMap<>(query);
        plan.put("explain", true);
        double before = quickest(query);
        double advising = quickest(plan);
        JsonNode indexes = session.call("db_query", plan).json().at("/index_advice/indexes");
        for (JsonNode index : indexes) {
            Answer built = index.isString()
                    ? session.call("db_write", "query", index.asString())
                    : session.call(
                            "db_write",
                            "target",
                            index.get("target").asString(),
                            "query",
                            index.get("query").toString());
            var _ = built.json();
        }
        double after = quickest(query);
        Markdown.row(slow.name(), advising, indexes.size(), before, after, before / after);
        dropIndexes(indexes);
    }

    private double quickest(Map<String, Object> arguments) {
        double quickest = Double.MAX_VALUE;
        long first = System.nanoTime();
        for (int runs = 0; runs < LEAST_RUNS || Wire.millisSince(first) < LEAST_MILLIS; runs++) {
            long start = System.nanoTime();
            var _ = session.call("db_query", arguments).json();
            quickest = Math.min(quickest, Wire.millisSince(start));
        }
        return quickest;
    }

    /** Else the first queries' times would be those of loading and compiling classes. */
    private void warmUp() {
        for (int call = 0; call < WARM_UP_CALLS; call++) {
            var _ = (backend == Backend.MONGODB
                            ? session.call(
                                    "db_query", "target", "orders", "query", "{\"op\":\"find\",\"filter\":{\"_id\":7}}")
                            : session.call("db_query", "query", "SELECT * FROM orders WHERE id = 7"))
                    .json();
        }
    }

    private void dropIndexes(JsonNode built) {
        switch (backend) {
            case MONGODB ->
                database.execute("{dropIndexes: 'orders', index: '*'}", "{dropIndexes: 'customers', index: '*'}");
            case POSTGRESQL ->
                database.execute(
                                "SELECT indexname FROM pg_indexes WHERE schemaname = 'public' AND indexname !~ '_pkey'")
                        .lines()
                        .forEach(name -> database.execute("DROP INDEX " + name));
            default ->
                built.forEach(create -> database.execute(create.asString()
                        .replaceFirst(
                                "CREATE (INDEX \\S+)( ON \\S+).*",
                                backend == Backend.SQLITE ? "DROP $1" : "DROP $1$2")));
        }
    }

    private static String[] rows(Backend backend) {
        String text = backend == Backend.SQLITE ? "'%s' || n" : "concat('%s', n)";
        String million = "(SELECT CAST(a.d * 1000 + b.d AS %s) AS n FROM thousand a, thousand b) numbers"
                .formatted(backend == Backend.MYSQL || backend == Backend.MARIADB ? "signed" : "bigint");
        List<String> statements = new ArrayList<>(List.of(
                "CREATE TABLE thousand AS WITH RECURSIVE t(d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM t WHERE d < 999)"
                        + " SELECT d FROM t",
                "CREATE TABLE customers (id integer PRIMARY KEY, name varchar(20))",
                "CREATE TABLE orders (id integer PRIMARY KEY, customer_id int, code varchar(20), status varchar(10),"
                        + " region int, placed int, total int)",
                "INSERT INTO customers SELECT n, " + text.formatted("C") + " FROM " + million + " WHERE n < 100000",
                "INSERT INTO orders SELECT n, n * 7919 % 100000, " + text.formatted("R")
                        + ", CASE WHEN n % 101 = 0 THEN 'failed' ELSE 'paid' END, n % 50, n * 104729 % 1000003,"
                        + " n * 611953 % 99991 FROM " + million + " ORDER BY n"));
        statements.addAll(
                switch (backend) {
                    case POSTGRESQL -> List.of("CREATE EXTENSION hypopg", "VACUUM ANALYZE");
                    case SQLITE -> List.of("ANALYZE");
                    default -> List.of("ANALYZE TABLE orders, customers");
                });
        return statements.toArray(String[]::new);
    }

    private static String[] documents() {
        String fill = """
                {aggregate: 1, cursor: {}, pipeline: [{$documents: [{n: {$range: [0, %d]}}]}, {$unwind: '$n'},
                 {$replaceWith: {_id: '$n', %s}}, {$out: '%s'}]}""";
        return new String[] {
            fill.formatted(100_000, "name: {$concat: ['C', {$toString: '$n'}]}", "customers"),
            fill.formatted(1_000_000, """
                    customer_id: {$mod: [{$multiply: ['$n', 7919]}, 100000]}, code: {$concat: ['R', {$toString: '$n'}]},
                    status: {$cond: [{$mod: ['$n', 101]}, 'paid', 'failed']}, region: {$mod: ['$n', 50]},
                    placed: {$mod: [{$multiply: ['$n', 104729]}, 1000003]}, total: {$mod: [{$multiply: ['$n', 611953]}, 99991]}""", "orders")
        };
    }
}
