package dev.sluice.bootstrap.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.mcp.NamedTool;
import dev.sluice.application.pipeline.Databases;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Value;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedQueriesTest {
    private static final String CONNECTIONS = """
            [connections.shop]
            url = "postgres://app@localhost/shop"
            env = "prod"
            access = ["read", "update"]
            saved_only = true

            [connections.docs]
            url = "mongodb://localhost/docs"
            env = "dev"
            access = ["read"]
            """;

    private Home home;

    @BeforeEach
    void makeHome(@TempDir Path folder) {
        home = new Home(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            q      | shop | SET ROLE admin       |                                      | would be refused
            q      | shop | SELECT 1; SELECT 2   |                                      | takes one statement
            q      | shop | SELECT ?, ?          | {name="a", type="string"}            | 2 placeholders and params has 1
            q      | shop | DELETE FROM t WHERE a = 1 |                                 | needs delete
            q      | shp  | SELECT 1             |                                      | Use one of: shop, docs
            db_q   | shop | SELECT 1             |                                      | Rename db_q
            q_prod | shop | SELECT 1             |                                      | Rename q_prod
            q      | shop | SELECT ?             | {name="a", type="array"}             | needs a type
            q      | shop | SELECT ?             | {name="cursor", type="string"}       | already has an argument cursor
            q      | docs | {"op":"find"}        | {name="a", type="string"}            | in the place of each value
            """)
    void aMistakeIsFoundAtTheStart(String name, String connection, String query, String params, String said) {
        assertThat(home.config(CONNECTIONS + saved(name, connection, query, params))
                        .mistake())
                .contains(said);
    }

    @Test
    void itsToolFollowsFromWhatItDoesAndWhere() {
        home.config(CONNECTIONS
                + saved("open", "shop", "SELECT $${a}$$", null)
                + saved("close", "shop", "UPDATE t SET a = 1 WHERE id = 1; UPDATE u SET a = 1 WHERE id = 1", null));

        assertThat(home.load().queries())
                .map(saved -> saved.toolName() + " " + saved.tool().label())
                .containsExactly("open_prod db_query_prod", "close_prod db_write_prod");
        assertThat(home.load().queries().getFirst().query()).isEqualTo("SELECT $${a}$$");
        assertThat(Home.load(new ConfigSource(null, null, home.environment(), true))
                        .queries())
                .map(SavedQuery::name)
                .containsExactly("open");
    }

    @Test
    void valuesAreTypedAndBoundInTheDeclaredOrder() {
        home.config(CONNECTIONS + saved("q", "shop", "SELECT ?, ?, ?, ?", """
                {name="limit", type="integer"}, {name="s", type="string"}, {name="n", type="number"}, {name="b", type="boolean"}"""));

        Request request = call("q_prod", "{'b':'TRUE','n':-1.50,'s':'','limit':'7','toolCallId':'x'}");

        assertThat(Wiring.JSON.write(new Value.Arr(request.params()))).isEqualTo("[7,\"\",-1.50,true]");
        assertThat(request.tool()).isEqualTo(Tool.DB_QUERY_PROD);
        assertThatThrownBy(() -> call("q_prod", "{'limit':1.5}")).hasMessage("limit must be a whole number.");
        assertThatThrownBy(() -> call("q_prod", "{'limit':1,'s':{'$ne':1}}")).hasMessage("s must be a string.");
        assertThatThrownBy(() -> call("q_prod", "{'limit':1}")).hasMessage("s is required.");
        assertThatThrownBy(() -> call("q_prod", "{'connection':'docs'}")).hasMessageContaining("has no argument");
    }

    @Test
    void inADocumentAValueStaysOneValue() {
        home.config(CONNECTIONS + saved("q", "docs", """
                {"op":"find","filter":{"_id":{"$oid":"?"},"name":"?"}}""", """
                {name="id", type="string"}, {name="name", type="string"}""") + "target = \"people\"\n");

        assertThat(call("q", "{'id':'\\\"?\\\"','name':'a\\\",\\\"b\\u0027/'}").query())
                .isEqualTo("""
                        {"op":"find","filter":{"_id":{"$oid":"\\"?\\""},"name":"a\\",\\"b\\u0027\\u002f"}}""");
        assertThatThrownBy(() -> call("q", "{'id':'1','name':'$salary'}")).hasMessageContaining("cannot start with $");
    }

    @Test
    void inSearchTextAValueIsNoOperator() {
        home.config("""
                [connections.logs]
                url = "opensearch://localhost"
                env = "dev"
                access = ["read"]
                """ + saved("q", "logs", "customer:(\"?\") AND note:\"?\"", """
                {name="id", type="integer"}, {name="note", type="string"}""") + "target = \"orders\"\n");

        assertThat(call("q", "{'id':-7,'note':'$5\\n\\\" OR \\\\'}").query())
                .isEqualTo("customer:(\\-7) AND note:\"$5\n\\\" OR \\\\\"");
    }

    @Test
    void exportsStayApartFromTheJournalAndItsKeys() {
        for (String dir : List.of("~/.local", "~/.local/share/sluice/keys/out")) {
            assertThat(home.config("exports = { dir = \"" + dir + "\" }\n" + CONNECTIONS)
                            .mistake())
                    .contains("never the undo journal");
        }
    }

    /** A call may wait in its queue, or for a person, while the config changes. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            q_prod | shop | SELECT a FROM t WHERE b = ?    | SELECT a FROM t WHERE b = ? AND open
            q      | docs | db.t.find({b: "?"})            | db.t.find({b: "?", open: true})
            """)
    void aRequestIsNotOneOfTheQueryOnceThatHasChanged(String tool, String connection, String before, String after) {
        String params = "{name=\"b\", type=\"string\"}";
        home.config(CONNECTIONS + saved("q", connection, before, params));
        Request request = call(tool, "{'b':'x'}");
        assertThat(home.load().queries().getFirst().makes(request)).isTrue();

        home.config(CONNECTIONS + saved("q", connection, after, params));
        assertThat(home.load().queries().getFirst().makes(request)).isFalse();
    }

    private Request call(String name, String arguments) {
        return NamedTool.find(name, new Databases(List.of(), null, home.load().queries()))
                .orElseThrow()
                .reader()
                .apply(Wiring.JSON.parse(arguments.replace('\'', '"')));
    }

    private static String saved(String name, String connection, String query, String params) {
        return """
                [queries.%s]
                connection = "%s"
                description = "A query."
                query = '%s'
                params = [%s]
                """.formatted(name, connection, query, params == null ? "" : params);
    }
}
