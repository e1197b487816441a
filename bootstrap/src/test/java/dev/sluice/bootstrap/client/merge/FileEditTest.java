package dev.sluice.bootstrap.client.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.bootstrap.client.merge.FileEdit.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;

class FileEditTest {
    private static final String JSON = """
            {
              "servers": {
                "sluice": {
                  "command": "/new",
                  "args": ["serve"]
                }
              },
              "deny": [
                "a",
                "b"
              ]
            }""";
    private static final String TOML = """
            [mcp_servers.sluice]
            command = "/new"
            args = ["serve"]
            env_vars = ["B"]
            env.STATE = "/state"

            [mcp_servers.sluice.tools.db_list]
            approval_mode = "approve\"""";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", " \n", "{}\n", "{\n}\n"})
    void anEmptyFileGetsTheWholeText(String old) {
        assertThat(merged(Format.JSON, old)).isEqualTo(JSON + "\n");
    }

    @Test
    void jsonKeepsItsCommentsOrderAndIndent() {
        assertThat(merged(Format.JSON, """
                // Mine, é 😀
                {
                \t"deny": [
                \t\t"b", // why, and "how"
                \t],
                \t"size": 1.50 // no comma, here
                }
                """)).isEqualTo("""
                // Mine, é 😀
                {
                \t"deny": [
                \t\t"b", // why, and "how"
                \t\t"a"
                \t],
                \t"size": 1.50, // no comma, here
                \t"servers": {
                \t\t"sluice": {
                \t\t\t"command": "/new",
                \t\t\t"args": ["serve"]
                \t\t}
                \t}
                }
                """);
    }

    @Test
    void anOldEntryKeepsItsVariablesAndStaysReadOnly() {
        String old = """
                {"deny":["a","b"],"servers":{"sluice":{"command":"/o\\"ld","args":["--read-only","-x"],"env":{"P":"s3cret"}}}}""";
        assertThat(merged(Format.JSON, old)).isEqualTo("""
                {"deny":["a","b"],"servers":{"sluice":{"command":"/new","args":["serve", "--read-only"],"env":{"P":"s3cret"}}}}""");
        assertThat(edit(Format.JSON).into(old).differences().toString()).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"deny\":[\"c\"]}", "{\"deny\":null,\"x\":true}", "// nothing yet", "{/* , */}"})
    void anyLayoutComesOutWhole(String old) {
        assertThat(JsonSpan.parse(merged(Format.JSON, old)).fields().get("deny").scalars())
                .contains("a", "b");
    }

    @Test
    void aMarkAndLineEndsStay() {
        assertThat(merged(Format.JSON, "\uFEFF{\r\n}\r\n")).isEqualTo("\uFEFF" + (JSON + "\n").replace("\n", "\r\n"));
    }

    @Test
    void tomlKeepsWhatIsNotSet() {
        assertThat(merged(Format.TOML, "model = 'x' # mine")).isEqualTo("model = 'x' # mine\n\n" + TOML + "\n");
        assertThat(merged(Format.TOML, """
                [mcp_servers.sluice] # mine
                command = "/old" # why
                args = [
                  "--read-only",
                ]
                env_vars = ["A"]
                env = { URL = "s3cret" }

                [[other]]
                a = 1
                """)).isEqualTo("""
                [mcp_servers.sluice] # mine
                command = "/new" # why
                args = ["serve", "--read-only"]
                env_vars = ["A", "B"]
                env = { STATE = "/state", URL = "s3cret" }

                [[other]]
                a = 1

                [mcp_servers.sluice.tools.db_list]
                approval_mode = "approve"
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[mcp_servers.sluice]\n[mcp_servers.sluice.env]\nSTATE = '/old'\nKEPT = 'yes'",
                "[mcp_servers.\"sluice\"]\nenv.KEPT = 'yes'",
                "[mcp_servers]\nsluice = { command = \"/old\", env = { KEPT = 'yes' } }",
                "[mcp_servers]\nsluice.env.KEPT = 'yes'\n[last]"
            })
    void eachWayToWriteATableIsMerged(String old) {
        TomlParseResult result = Toml.parse(merged(Format.TOML, old));
        assertThat(result.getString("mcp_servers.sluice.command")).isEqualTo("/new");
        assertThat(result.getString("mcp_servers.sluice.env.STATE")).isEqualTo("/state");
        assertThat(result.getString("mcp_servers.sluice.env.KEPT")).isEqualTo("yes");
        assertThat(result.getString("mcp_servers.sluice.tools.db_list.approval_mode"))
                .isEqualTo("approve");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JSON | {"a": s3cret}                           | mistake on line 1
            JSON | {"a": [1                                | mistake on line 1
            JSON | {} {}                                   | more follows
            JSON | []                                      | the file is not a JSON object
            JSON | {"deny": "s3cret"}                      | deny is not a JSON list
            JSON | {"servers": {"sluice": {"url": "u"}}}   | servers.sluice is a shared server
            TOML | a = s3cret                              | mistake on line 1
            TOML | mcp_servers.sluice.url = "u"            | is a shared server
            TOML | mcp_servers = 1                         | cannot be set
            """)
    void whatCannotBeMergedIsNamed(Format format, String old, String cause) {
        assertThatThrownBy(() -> edit(format).into(old))
                .isInstanceOf(CannotMerge.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aLinkAModeAndEveryCopyStay() throws IOException {
        Path real = Files.writeString(folder.resolve("real"), "{}");
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(edit(Format.JSON).file(), real);

        Path first = edit(Format.JSON).plan().write().orElseThrow();
        Path second = edit(Format.OWN).plan().write().orElseThrow();

        assertThat(link).isSymbolicLink().hasContent(TOML);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-r-----");
        assertThat(first).hasContent("{}");
        assertThat(second).hasContent(JSON);
        assertThat(folder.toFile().list()).hasSize(4);
    }

    @Test
    void aChangeMadeMeanwhileIsNotLost() throws IOException {
        FileEdit.Plan plan = edit(Format.JSON).plan();
        Files.writeString(plan.file(), "{}");
        assertThatThrownBy(plan::write).hasMessageContaining("just changed");
        assertThat(plan.file()).hasContent("{}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ["s:old"]                         | ["s:list"]
            ["s:old", "s:list", "s:*"]        | ["s:list"]
            ["x:y" /* a, b */, "s:old"]       | ["x:y",/*a,b*/"s:list"]
            ["s:list", "s:old" /* , */ ,]     | ["s:list",/*,*/]
            """)
    void anAllowListLosesOnlyOurOutdatedRules(String before, String after) {
        FileEdit edit = new FileEdit(folder, Format.JSON, "{\"allow\": [\"s:list\"], \"deny\": [\"x\"]}", "s:");
        String rest = ",\"deny\":[\"s:write\",\"x\"]}";
        Merged merged = edit.into("{\"allow\":" + before + rest);
        assertThat(merged.text()).isEqualToIgnoringWhitespace("{\"allow\":" + after + rest);
        assertThat(merged.differences()).contains(new Merged.Difference("allow", "\"s:old\"", ""));
        assertThat(edit.into(merged.text()).differences()).isEmpty();
    }

    /** Also checks that a second merge would change nothing. */
    private String merged(Format format, String old) {
        String text = edit(format).into(old).text();
        assertThat(edit(format).into(text).differences()).isEmpty();
        return text;
    }

    private FileEdit edit(Format format) {
        return new FileEdit(folder.resolve("settings"), format, format == Format.JSON ? JSON : TOML);
    }
}
