package dev.sluice.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Database;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** JSON-RPC lines, for tests that must say exactly what goes over the wire. */
final class Rpc {
    /** Counts for far longer than any test waits, on PostgreSQL and SQLite alike. */
    static final String ENDLESS =
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000000000) SELECT max(i) AS endless FROM n";

    static final String STATELESS = """
            "_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",\
            "io.modelcontextprotocol/clientCapabilities":{"elicitation":{"form":{}}}}""";

    private Rpc() {}

    /** The id comes last, where the TypeScript SDK puts it. */
    static String request(Object id, String method, String params) {
        return "{\"method\":\"%s\",\"params\":{%s},\"jsonrpc\":\"2.0\",\"id\":%s}".formatted(method, params, id);
    }

    static String call(Object id, String tool, String arguments, String... moreParams) {
        return request(
                id,
                "tools/call",
                "\"name\":\"%s\",\"arguments\":%s".formatted(tool, arguments)
                        + Stream.of(moreParams).map(param -> "," + param).collect(Collectors.joining()));
    }

    static String query(Object id, String sql, String... moreParams) {
        return call(id, "db_query", "{\"query\":\"" + sql + "\"}", moreParams);
    }

    static Answer answer(JsonNode response) {
        assertThat(response.at("/result/content/0").isObject())
                .as(response::toString)
                .isTrue();
        return new Answer(
                response.at("/result/content/0/text").asString(),
                response.at("/result/isError").asBoolean());
    }

    /** Waits until PostgreSQL runs this many endless statements. */
    static void awaitEndless(Database database, int count) {
        Await.until(
                count + " endless statements",
                () -> database.execute(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND query LIKE '%endless%' AND pid <> pg_backend_pid()")
                        .strip()
                        .equals(String.valueOf(count)));
    }
}
