package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.bson.Document;

/** Times queries whose plan decides, through Sluice and through the bare driver in turn. */
final class HeavyTimes {
    /** After TPC-H's first, third and sixth query. */
    private static final List<Map.Entry<String, String>> SUMMARIES = List.of(
            Map.entry("pricing summary", """
                    SELECT flag, sum(quantity), sum(price * (1 - discount)), avg(price), count(*) FROM items
                    WHERE shipped_day <= 2400 GROUP BY flag ORDER BY flag"""),
            Map.entry("top orders, over three tables", """
                    SELECT o.id, sum(i.price * (1 - i.discount)) AS revenue
                    FROM customers c JOIN orders o ON o.customer_id = c.id JOIN items i ON i.order_id = o.id
                    WHERE c.segment = 1 AND o.placed_day < 1200 AND i.shipped_day > 1200
                    GROUP BY o.id ORDER BY revenue DESC, o.id LIMIT 10"""),
            Map.entry("revenue forecast", """
                    SELECT sum(price * discount) FROM items
                    WHERE shipped_day BETWEEN 730 AND 1094 AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24"""));

    private static final String NEWEST = """
            {"op": "aggregate", "pipeline": [{"$sort": {"device": 1, "at": -1}},
              {"$group": {"_id": "$device", "newest": {"$first": "$$ROOT"}}}]}""";

    private HeavyTimes() {}

    static void print(Path cache, Server postgres) throws Exception {
        Markdown.header("Median, ms", "Sluice", "Bare driver", "Ratio");
        summaries(cache, postgres.newDatabase());
        newest(cache, Backend.MONGODB.newDatabase());
        pages(cache, Backend.MYSQL.newDatabase());
    }

    private static void summaries(Path cache, Database database) throws Exception {
        Shop.load(database, Waits.scaled(1_000_000)).execute("VACUUM ANALYZE");
        try (Wire wire = new Wire(Contender.sluice(cache, database).process().get());
                Connection connection = database.connect()) {
            for (Map.Entry<String, String> summary : SUMMARIES) {
                String sql = summary.getValue();
                Callable<String> bare = () -> lastCell(connection, sql);
                compare(
                        "PostgreSQL: " + summary.getKey(),
                        wire,
                        Trial.query(Map.of("query", sql), bare.call(), bare),
                        1,
                        9);
            }
        }
    }

    private static String lastCell(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            String last = "";
            while (rows.next()) {
                last = rows.getString(rows.getMetaData().getColumnCount());
            }
            return last;
        }
    }

    /** Each of 1,000 devices has as many readings. */
    private static void newest(Path cache, Database database) throws Exception {
        int readings = Waits.scaled(600);
        database.execute(
                """
                {"aggregate": 1, "cursor": {}, "pipeline": [
                  {"$documents": [{"device": {"$range": [0, 1000]}}]}, {"$unwind": "$device"},
                  {"$set": {"at": {"$range": [1, %d]}}}, {"$unwind": "$at"},
                  {"$set": {"_id": {"$concat": ["r", {"$toString": "$device"}, "-", {"$toString": "$at"}]}, "celsius": 20.5}},
                  {"$out": "readings"}]}""".formatted(readings + 1),
                "{createIndexes: 'readings', indexes: [{name: 'newest', key: {device: 1, at: -1}}]}");
        String config = "[limits]\ndefault_rows = 1000\nmax_chars = 1000000\n" + database.config("db", "dev", "read");
        List<Document> pipeline = Document.parse(NEWEST).getList("pipeline", Document.class);
        try (Wire wire = new Wire(Contender.installed(cache, config).process());
                MongoClient client = MongoClients.create(database.url())) {
            Trial trial = Trial.query(
                    Map.of("target", "readings", "query", NEWEST),
                    "r999-" + readings,
                    () -> client.getDatabase(database.name())
                            .getCollection("readings")
                            .aggregate(pipeline)
                            .into(new ArrayList<>()));
            compare("MongoDB: newest document of each device", wire, trial, Waits.scaled(50), 25);
        }
    }

    private static void compare(String label, Wire wire, Trial trial, int warmUps, int times) throws Exception {
        List<Double> own = new ArrayList<>();
        List<Double> bare = new ArrayList<>();
        for (int n = 0; n < warmUps + times; n++) {
            own.add(trial.sluiceMillis(wire));
            bare.add(trial.bareMillis());
        }
        double sluice = Wire.median(own.subList(warmUps, own.size()));
        double driver = Wire.median(bare.subList(warmUps, bare.size()));
        Markdown.row(label, sluice, driver, sluice / driver);
    }

    private static void pages(Path cache, Database database) throws IOException {
        Shop.load(database, 100_000);
        try (Wire wire = new Wire(
                Contender.installed(cache, database.config("db", "dev", "read")).process())) {
            Map<String, String> first = Map.of("target", "orders");
            Map<String, String> later = first;
            for (int page = 1; page < 200; page++) {
                String text = Wire.text(wire.exchange(wire.call("db_query", later)));
                assertThat(text).contains("next_cursor");
                String cursor = Answer.parse(text.substring(text.indexOf('{')))
                        .get("next_cursor")
                        .asString();
                later = Map.of("target", "orders", "cursor", cursor);
            }
            Map<String, String> last = later;
            double start = Wire.median(25, () -> wire.time(wire.call("db_query", first), "Order 100."));
            double end = Wire.median(25, () -> wire.time(wire.call("db_query", last), "Order 20000."));
            Markdown.header("Median, ms", "Page 200", "Page 1", "Ratio");
            Markdown.row("MySQL: 100 rows of a `target`", end, start, end / start);
        }
    }
}
