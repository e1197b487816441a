package dev.sluice.bootstrap.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigTextTest {
    private final Home home;

    ConfigTextTest(@TempDir Path folder) {
        home = new Home(folder);
    }

    @Test
    void aConnectionGoesWithItsCommentsAndAllElseStays() {
        String before = """
                # Ours
                default_connection = "B"
                mask = ["x"]

                [connections.a]  # first
                description = \"""
                [connections.b]
                \"""
                # About a.

                # About b.
                [ connections . "b" ]
                schemas = [
                  "one",  # ]

                  "two",
                ]
                # mask = ["y"]

                # ---- Others ----

                # About bb.
                [connections.bb]
                env = "dev"

                [connections.b.limits]
                max_rows = 5
                """;
        String after = """
                # Ours
                mask = ["x"]

                [connections.a]  # first
                description = \"""
                [connections.b]
                \"""
                # About a.

                # ---- Others ----

                # About bb.
                [connections.bb]
                env = "dev"
                """;

        assertThat(without("b", before).text()).isEqualTo(after);
        assertThat(without("b", before.replace("\n", "\r\n")).text()).isEqualTo(after.replace("\n", "\r\n"));
    }

    @Test
    void dottedKeysAndInlineTablesGoToo() {
        assertThat(without("b", "[connections]\na.env = 'dev'\nb.env = 'dev'\n").text())
                .isEqualTo("[connections]\na.env = 'dev'\n");
        assertThat(without("b", "[connections]\nb = { env = 'dev' }\na = {}").text())
                .isEqualTo("[connections]\na = {}");
    }

    @Test
    void aLineThatHoldsOtherConnectionsTooIsLeftToThePerson() {
        assertThatThrownBy(() -> without("b", "connections = { a = {}, b = {} }"))
                .hasMessageContaining("by hand");
    }

    @Test
    void theLastConnectionLeavesAConfigThatHasNone() {
        ConfigFiles left = without("shop", Home.SHOP);

        assertThat(ConfigLoader.check(left).connections()).isEmpty();
        assertThat(home.config(left.text()).mistake()).contains("there is no connection");
    }

    @Test
    void itsPasswordGoesUnlessAnotherConnectionUsesIt() {
        String dotEnv = "# Mine\nA=1\nexport SLUICE_PASSWORD_SHOP='two\nlines'\nB=2\nSLUICE_PASSWORD_SHOP=again";
        home.dotEnv(dotEnv);

        assertThat(without("shop", Home.SHOP).dotEnvText()).isEqualTo("# Mine\nA=1\nB=2\n");
        assertThat(without("shop", Home.SHOP + "[connections.b]\npassword = '${SLUICE_PASSWORD_SHOP}'")
                        .dotEnvText())
                .isEqualTo(dotEnv);
    }

    @Test
    void addedLinesGetTheFilesLineEnds() {
        assertThat(ConfigText.appended("a\r\nb", "\nc\n")).isEqualTo("a\r\nb\r\n\r\nc\r\n");
    }

    private ConfigFiles without(String connection, String config) {
        home.config(config);
        return new ConfigText(ConfigFiles.read(new ConfigSource(null, null, home.environment(), false)))
                .without(connection);
    }
}
