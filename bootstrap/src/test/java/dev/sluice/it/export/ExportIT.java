package dev.sluice.it.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Exports and saved queries on every engine, through one served process. */
class ExportIT {
    /** More than a page of any store, and than {@code max_rows}. */
    private static final int ROWS = 2_500;

    /** More than any answer could show of one value. */
    private static final String LONG = "long text ".repeat(30_000);

    private static final List<String> PROMPTS = new CopyOnWriteArrayList<>();
    private static Session session;
    private static String index;

    @BeforeAll
    static void serve() {
        StringBuilder config = new StringBuilder("pseudonymize = [\"email\"]\n");
        for (Backend backend : List.of(Backend.POSTGRESQL, Backend.MYSQL, Backend.MARIADB, Backend.SQLITE)) {
            Database db = backend.newDatabase();
            db.execute(
                    "CREATE TABLE people (id int PRIMARY KEY, name text, email text, password text, owed decimal(8,2))",
                    "INSERT INTO people VALUES "
                            + each(",", id -> "(%1$d, '=n%1$d', 'p%1$d@example.com', 'PLANTED', -1.25)".formatted(id)));
            config.append(db.config(backend.name(), "dev", "read"));
            if (backend == Backend.POSTGRESQL) {
                config.append(db.config("live", "prod", "read", "update"))
                        .append("budget = { rows = 2000 }\n")
                        .append(db.config("closed", "dev", "read", "update"))
                        .append("saved_only = true\n");
            }
            if (backend != Backend.SQLITE) {
                config.append(db.config("hasty_" + backend.name(), "dev", "read"))
                        .append("limits = { timeout_ms = 100, max_export_mb = 1 }\n");
            }
        }
        config.append(mongo().config("mongo", "dev", "read"))
                .append(redis().config("redis", "dev", "read"))
                .append(search().config("search", "dev", "read"))
                .append("""
                        [queries.person]
                        connection = "closed"
                        description = "People from an id on."
                        query = "SELECT id, password FROM people WHERE id >= ? ORDER BY id"
                        params = [{ name = "id", type = "integer" }]

                        [queries.forgive]
                        connection = "closed"
                        description = "Clears a debt."
                        query = "UPDATE people SET owed = 0 WHERE id = ?"
                        params = [{ name = "id", type = "integer" }]

                        [queries.settle]
                        connection = "live"
                        description = "Clears a debt."
                        query = "UPDATE people SET owed = -1.25 WHERE name = ?"
                        params = [{ name = "name", type = "string" }]

                        [queries.by_name]
                        connection = "mongo"
                        description = "A person."
                        target = "people"
                        query = '{"op": "find", "filter": {"name": "?"}}'
                        params = [{ name = "name", type = "string" }]
                        """);
        session = Sluice.with(config.toString())
                .onElicitation(form -> {
                    PROMPTS.add(form.message());
                    return new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", true));
                })
                .serve();
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    private static Database mongo() {
        Database db = Backend.MONGODB.newDatabase();
        db.execute("{insert: 'people', documents: [{_id: 0, bio: '" + LONG + "'},"
                + each(",", id -> "{_id: %1$d, name: 'n%1$d', login: {password: 'PLANTED'}}".formatted(id)) + "]}");
        return db;
    }

    private static Database redis() {
        Database db = Backend.REDIS.newDatabase();
        db.execute(
                "RPUSH list " + each(" ", id -> "n" + id),
                "HSET hash password PLANTED " + each(" ", id -> "f" + id + " v" + id),
                "HSET small password PLANTED name Ann");
        return db;
    }

    private static Database search() {
        Database db = Backend.OPENSEARCH.newDatabase();
        index = db.name() + "people";
        db.execute("POST /" + index + "/_bulk?refresh=true {\"index\":{}}\n{\"n\":0,\"bio\":\"" + LONG + "\"}\n"
                + each("", id -> "{\"index\":{}}\n{\"n\":" + id + ",\"password\":\"PLANTED\"}\n"));
        return db;
    }

    @ParameterizedTest
    @ValueSource(strings = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
    void sqlReadsBackAsItsAnswersDo(String connection) throws IOException {
        String query = "SELECT * FROM people ORDER BY id";
        List<JsonNode> lines = jsonl(connection, "query", query);
        JsonNode shown = session.call("db_query", "connection", connection, "query", query)
                .json()
                .get("rows");

        assertThat(lines).map(line -> line.get("id").asInt()).isEqualTo(ids(1));
        for (int i = 0; i < shown.size(); i++) {
            assertThat(lines.get(i).values()).containsExactlyElementsOf(shown.get(i));
        }
        assertThat(lines.getLast().get("email").asString()).startsWith("~");
        assertThat(text(export(connection, "csv", "target", "people")).lines())
                .hasSize(ROWS + 1)
                .startsWith("\"id\",\"name\",\"email\",\"password\",\"owed\"")
                .anyMatch(line -> line.matches("7,\"'=n7\",\"~\\w+\",\"\\*\\*\\*\",-1.25"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void anExportHasItsOwnTimeAndSize(String engine) throws IOException {
        // It is past timeout_ms, and past the half second more that the server is given.
        String slow = engine.equals("POSTGRESQL")
                ? "SELECT count(*) FROM people a, people b, generate_series(1, 4) g"
                : "SELECT count(*) FROM people a, people b WHERE a.id + b.id > 0 AND concat(a.name, b.name) <> ''";
        assertThat(jsonl("hasty_" + engine, "query", slow)).hasSize(1);

        long files = files();
        export("hasty_" + engine, "csv", "query", "SELECT a.id, b.name FROM people a, people b")
                .refused("too_large");
        assertThat(files()).isEqualTo(files);
    }

    @Test
    void aRowTooWideForItsBatchIsNeitherLostNorRepeated() throws IOException {
        assertThat(jsonl("POSTGRESQL", "query", """
                        SELECT id, repeat('a ', CASE WHEN id > 16 THEN 2300000 ELSE 1 END) AS wide
                        FROM people WHERE id <= 20 ORDER BY id"""))
                .map(line -> line.get("id").asInt())
                .isEqualTo(ids(1).subList(0, 20));
    }

    @Test
    void documentsAreWholeAndMasked() throws IOException {
        List<JsonNode> documents = jsonl("mongo", "target", "people");
        assertThat(documents).map(line -> line.get("_id").asInt()).isEqualTo(ids(0));
        assertThat(documents.getFirst().get("bio").asString()).isEqualTo(LONG);

        List<JsonNode> hits = jsonl("search", "target", index, "query", "{\"sort\":[\"n\"]}");
        assertThat(hits).map(line -> line.get("n").asInt()).isEqualTo(ids(0));
        assertThat(hits.getFirst().get("bio").asString()).isEqualTo(LONG);
        assertThat(jsonl("search", "target", index, "query", "{\"size\":1200}")).hasSize(1200);
        assertThat(jsonl("search", "target", index, "query", "{\"from\":2000}")).hasSize(ROWS + 1 - 2000);
        assertThat(jsonl(
                        "search",
                        "target",
                        index,
                        "query",
                        "{\"size\":0,\"aggs\":{\"top\":{\"max\":{\"field\":\"n\"}}}}"))
                .singleElement()
                .matches(record -> record.at("/aggregations/top/value").asInt() == ROWS);
    }

    @Test
    void redisKeysAreReadPageAfterPage() throws IOException {
        List<String> elements = ids(1).stream().map(id -> "n" + id).toList();
        assertThat(jsonl("redis", "target", "list")).map(JsonNode::asString).isEqualTo(elements);
        assertThat(jsonl("redis", "query", "LRANGE list 0 -1"))
                .map(JsonNode::asString)
                .isEqualTo(elements);
        assertThat(text(export("redis", "csv", "target", "hash")).lines())
                .hasSize(ROWS + 2)
                .contains("\"field\",\"value\"", "\"f7\",\"v7\"", "\"password\",\"***\"");
        assertThat(jsonl("redis", "query", "HGETALL small")).hasSize(2);
    }

    @Test
    void pastTheBudgetAPersonIsAsked() throws IOException {
        Answer answer = session.call("db_query_prod", "target", "people", "export", "csv");

        assertThat(answer.headline()).endsWith("2500 rows; all are in the file, and the first are shown.");
        assertThat(text(answer).lines()).hasSize(ROWS + 1);
        assertThat(PROMPTS.getLast()).contains("export 2500 rows to a file");
    }

    @Test
    void aTablePackedIntoOneRowDoesNotSlipPastTheBudget() {
        session.call(
                        "db_query_prod",
                        "query",
                        "SELECT string_agg(repeat(name || ' ', 400), '') FROM people",
                        "export",
                        "csv")
                .json();

        assertThat(PROMPTS.getLast()).containsPattern("export 1 row of about 65\\d\\d kB in all");
    }

    @Test
    void aSavedQueryTakesThePipeline() throws IOException {
        assertThat(session.call("person", "id", "2500").json("rows")).isEqualTo("[[2500,\"***\"]]");
        String cursor = session.call("person", "id", 2400).nextCursor();
        assertThat(session.call("person", "id", 2400, "cursor", cursor).json("rows"))
                .isEqualTo("[[2500,\"***\"]]");
        assertThat(text(session.call("person", "id", 1, "export", "jsonl")).lines())
                .hasSize(ROWS);
        session.call("person", "id", 1, "query", "SELECT 1").refused("bad_argument");
        session.call("db_query", "connection", "closed", "query", "SELECT 1").refused("permission_denied");
        session.call("db_schema", "connection", "closed").refused("permission_denied");

        assertThat(session.call("forgive", "id", 7, "dry_run", true).text())
                .contains("\"affected\":1")
                .doesNotContain("n7");
        assertThat(session.call("settle_prod", "name", "=n7", "dry_run", true).json("sample"))
                .contains("n7");

        assertThat(session.call("settle_prod", "name", "=n7").json("affected")).isEqualTo("1");
        assertThat(PROMPTS.getLast()).contains("update 1 row", "with [\"=n7\"]");
        assertThat(session.audit().getLast().get("saved").asString()).isEqualTo("settle");

        assertThat(session.call("by_name", "name", "n7").json("documents")).startsWith("[{\"_id\":7,");
        assertThat(session.call("by_name", "name", "it's \"a/b\"").json("documents"))
                .isEqualTo("[]");
    }

    private static Answer export(String connection, String format, String... more) {
        List<Object> arguments = new ArrayList<>(List.of("connection", connection, "export", format));
        arguments.addAll(List.of(more));
        return session.call("db_query", arguments.toArray());
    }

    private static List<JsonNode> jsonl(String connection, String... more) throws IOException {
        Answer answer = export(connection, "jsonl", more);
        List<JsonNode> lines = text(answer).lines().map(Answer::parse).toList();
        assertThat(answer.headline()).contains(" " + lines.size() + " ", "all are in the file");
        return lines;
    }

    private static String text(Answer answer) throws IOException {
        String text = Files.readString(Path.of(answer.json().get("path").asString()));
        assertThat(text.contains("PLANTED") || text.contains("@example.com"))
                .as("a masked value")
                .isFalse();
        return text;
    }

    private static long files() throws IOException {
        try (Stream<Path> all = Files.list(session.sluice().auditFolder().resolveSibling("exports"))) {
            return all.count();
        }
    }

    private static List<Integer> ids(int first) {
        return IntStream.rangeClosed(first, ROWS).boxed().toList();
    }

    private static String each(String separator, IntFunction<String> text) {
        return IntStream.rangeClosed(1, ROWS).mapToObj(text).collect(Collectors.joining(separator));
    }
}
