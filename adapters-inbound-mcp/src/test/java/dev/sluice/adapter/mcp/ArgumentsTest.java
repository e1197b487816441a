package dev.sluice.adapter.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DB_QUERY      | toolCallId        | "call_1"
            DB_QUERY      | foo               | 1
            DB_QUERY      | clientVersion     | "2"
            DB_SCHEMA     | explanation       | "To find the table"
            DB_WRITE      | toolCallId        | "call_1"
            DB_WRITE      | action            | "sendMessage"
            DB_WRITE_PROD | session_id        | "s1"
            DB_WRITE_PROD | _meta             | {"progressToken":1}
            """)
    void aClientsOwnArgumentIsIgnoredWithANote(Tool tool, String name, String json) {
        assertThat(read(tool, name, json).notes()).singleElement().asString().endsWith(": " + name + ".");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DB_QUERY      | qeury      | "SELECT 1"
            DB_QUERY      | Limit      | 5
            DB_QUERY      | maxRows    | 5
            DB_QUERY      | database   | "other"
            DB_QUERY      | databse    | "other"
            DB_QUERY      | where      | "id = 1"
            DB_QUERY      | orderby    | "id"
            DB_QUERY      | offset     | 10
            DB_QUERY      | dry_run    | true
            DB_SCHEMA     | table_name | "t"
            DB_WRITE      | dryRun     | true
            DB_WRITE      | preview    | true
            DB_WRITE      | confirm    | false
            DB_WRITE      | rollback   | true
            DB_WRITE      | limit      | 1
            DB_WRITE      | explain    | true
            DB_WRITE      | noop       | true
            DB_WRITE      | userId     | 7
            DB_WRITE      | action     | "check"
            DB_WRITE_PROD | intent     | "preview"
            DB_WRITE_PROD | _meta      | {"commit":false}
            """)
    void oneThatMayBeMeantToHaveAnEffectIsRefused(Tool tool, String name, String json) {
        assertThatThrownBy(() -> read(tool, name, json)).hasMessageContaining("has no argument \"" + name + "\"");
    }

    @Test
    void aReasonOfAnyFormIsKeptAndCut() {
        assertThat(read(Tool.DB_WRITE_PROD, "reason", "\"Roll back the import\"")
                        .writing()
                        .reason())
                .isEqualTo("Roll back the import");
        assertThat(read(Tool.DB_WRITE_PROD, "reason", "{\"ticket\":7}")
                        .writing()
                        .reason())
                .isEqualTo("{\"ticket\":7}");
        assertThat(read(Tool.DB_WRITE_PROD, "reason", '"' + "why ".repeat(9_000) + '"')
                        .writing()
                        .reason())
                .hasSizeBetween(1_900, 2_010);
    }

    private static Request read(Tool tool, String name, String json) {
        return Arguments.read(
                tool, new Fields().put(name, new JacksonJson().parse(json)).build());
    }
}
