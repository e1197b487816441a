package dev.sluice.bootstrap.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowedConfigTest {
    private static final String MASKED = Home.SHOP + "mask = [\"salary\"]\n";
    private static final String WRITABLE = Home.SHOP.replace("\"read\"", "\"read\", \"update\"");
    private static final String OTHER = Home.SHOP.replace("shop", "other");
    private static final String QUERY = """
            [queries.one]
            connection = "shop"
            description = "One"
            query = "SELECT 1"
            """;

    private final Home home;
    private final ConfigSource source;
    private final ByteArrayOutputStream logged = new ByteArrayOutputStream();

    FollowedConfigTest(@TempDir Path folder) {
        home = new Home(folder);
        source = new ConfigSource(null, null, home.environment(), false);
    }

    @Test
    void narrowingHoldsAtOnceAndLeavesNothingWaiting() {
        FollowedConfig followed = follow(WRITABLE);

        save(followed, MASKED);

        assertThat(shop(followed)).isEqualTo(home.spec());
        assertThat(followed.inForce().note()).isNull();
    }

    @Test
    void aCommentChangesNothing() {
        String config = Home.SHOP + "password_command = ['pass', 'shop']\n" + OTHER + "password = 'x'\n" + QUERY;
        FollowedConfig followed = follow(config);

        save(followed, "# Ours\n" + config);

        assertThat(followed.inForce().edition()).isZero();
        assertThat(followed.inForce().note()).isNull();
    }

    @Test
    void wideningWaitsForAnAcceptance() throws IOException {
        FollowedConfig followed = follow(MASKED);

        save(followed, WRITABLE + OTHER + QUERY);

        assertThat(followed.inForce().edition()).isZero();
        assertThat(followed.inForce().note()).contains("sluice reload");

        Acceptance.give(ConfigFiles.read(source));
        followed.catchUp();

        assertThat(followed.inForce().config()).isEqualTo(home.load());
        assertThat(followed.inForce().note()).isNull();
    }

    @Test
    void puttingBackAnAcceptedTextOpensNothing() throws IOException {
        FollowedConfig followed = follow(Home.SHOP);
        Acceptance.give(ConfigFiles.read(source));
        followed.catchUp();

        save(followed, MASKED);
        save(followed, Home.SHOP);

        assertThat(shop(followed).masking().mask()).hasToString("[salary]");
        assertThat(followed.inForce().note()).contains("sluice reload");
    }

    @Test
    void anAcceptanceCoversOnlyTheTextsThatWereRead() throws IOException {
        FollowedConfig followed = follow(Home.SHOP);
        for (Runnable meanwhile :
                List.<Runnable>of(() -> home.config(WRITABLE + OTHER), () -> home.dotEnv("SLUICE_OPT_IN=all\n"))) {
            home.config(WRITABLE);
            ConfigFiles shown = ConfigFiles.read(source);
            meanwhile.run();

            Acceptance.give(shown);
            followed.catchUp();

            assertThat(shop(followed).canWrite()).isFalse();
        }
    }

    @Test
    void aRemovedOrMovedConnectionIsClosedWithItsQueries() {
        FollowedConfig followed = follow(Home.SHOP + OTHER + QUERY);

        save(followed, Home.SHOP.replace("localhost", "127.0.0.1") + QUERY);

        Config config = followed.inForce().config();
        assertThat(config.connections()).isEmpty();
        assertThat(config.queries()).isEmpty();
        assertThat(config.closed().get("shop")).contains("address");
        assertThat(config.closed().get("other")).contains("taken out");
    }

    @Test
    void aSavedQueryFollowsItsConnectionAndGoesIfItsTextChanges() {
        FollowedConfig followed = follow(Home.SHOP + QUERY);

        save(followed, Home.SHOP.replace("dev", "prod") + QUERY);
        assertThat(followed.inForce().config().queries())
                .singleElement()
                .extracting(SavedQuery::toolName, SavedQuery::tool)
                .containsExactly("one_prod", Tool.DB_QUERY_PROD);

        save(followed, Home.SHOP + QUERY.replace("SELECT 1", "SELECT 2"));
        assertThat(followed.inForce().config().queries()).isEmpty();
    }

    @Test
    void anEditChoosesNoProgramFolderOrDescription() {
        FollowedConfig followed = follow(Home.SHOP);
        Config before = followed.inForce().config();

        save(followed, Home.SHOP + """
                password_command = ["true"]
                description = "Anything goes"
                [audit]
                enabled = false
                keep_days = 1
                [state]
                dir = "elsewhere"
                """);

        assertThat(followed.inForce().config()).isEqualTo(before);
        assertThat(followed.inForce().note()).contains("sluice reload");
    }

    @Test
    void aNewJarIsNotLoadedAndItsRuleRefuses() {
        FollowedConfig followed = follow(Home.SHOP);

        save(followed, "plugins = ['no-such.jar']\n" + MASKED + "[[rules]]\nname = 'window'\n");

        assertThat(followed.inForce().config().rules())
                .extracting(Config.NamedRule::name)
                .containsExactly("window");
        assertThat(shop(followed).masking().mask()).hasToString("[salary]");
    }

    @Test
    void anEditCannotHaveAVariableShown() {
        home.env("SHOP_PASSWORD", "hunter2");
        String config = Home.SHOP + "password = '${SHOP_PASSWORD}'\n";
        for (String edited :
                List.of(config + "schemas = ['${SHOP_PASSWORD}']", config.replace("dev", "${SHOP_PASSWORD}"))) {
            FollowedConfig followed = follow(config);

            save(followed, edited);

            assertThat(followed.inForce().toString())
                    .contains("this use of SHOP_PASSWORD is new")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void norByMovingItUnderAKeyOfTheSameNameOrWithinItsValue() {
        home.env("SHOP_PASSWORD", "hunter2");
        String keyed = Home.SHOP + "password = '${SHOP_PASSWORD}'\n";
        FollowedConfig followed = follow(keyed);
        save(followed, keyed + "table_access = { password = ['${SHOP_PASSWORD}'] }");
        assertThat(followed.inForce().note()).isNotNull().doesNotContain("hunter2");

        followed = follow(Home.SHOP.replace("app@", "app:${SHOP_PASSWORD}@"));
        save(followed, Home.SHOP.replace("postgres://app@localhost/shop", "sqlite:${SHOP_PASSWORD}"));
        assertThat(followed.inForce().config().closed().get("shop"))
                .contains("is new")
                .doesNotContain("hunter2");
    }

    @Test
    void norCanAnEditOfDotEnv() {
        home.env("SHOP_PASSWORD", "hunter2").dotEnv("BEFORE=postgres://app:\nAFTER=@localhost/shop\n");
        String config = Home.SHOP.replace("postgres://app@localhost/shop", "${BEFORE}${SHOP_PASSWORD}${AFTER}");
        FollowedConfig followed = follow(config);
        save(followed, config + "description = '$${NO_VARIABLE}'\n");
        assertThat(followed.inForce().edition()).isZero();

        home.dotEnv("BEFORE=sqlite:\nAFTER=.db\n");
        save(followed, config);
        assertThat(followed.inForce().config().closed().get("shop"))
                .contains("has changed")
                .doesNotContain("hunter2");
    }

    @Test
    void aShorterListOfSchemasLeadsNoSavedQueryPastSavedOnly() {
        String config = Home.SHOP + "saved_only = true\nschemas = ['sales', 'hr', 'old']\n" + QUERY;
        FollowedConfig followed = follow(config);
        save(followed, config.replace(", 'old'", ""));
        assertThat(followed.inForce().config().queries()).hasSize(1);
        save(followed, config.replace("'sales', ", ""));
        assertThat(followed.inForce().config().queries()).isEmpty();
    }

    @Test
    void whatOneConnectionMissesClosesItAlone() {
        home.dotEnv("BROKEN=${UNSET}\n");
        Config config = follow(Home.SHOP + OTHER + "password = '${UNSET}'\n"
                        + "[connections.file]\nurl = 'sqlite:gone.db'\nenv = 'local'\naccess = ['read']\n"
                        + Home.SHOP.replace("shop", "far") + "ssh = 'bastion'\nssh_config = 'gone'\n"
                        + Home.SHOP.replace("shop", "a") + "mask = ['${BROKEN}']\n"
                        + Home.SHOP.replace("shop", "b") + "mask = ['${BROKEN}']\n")
                .inForce()
                .config();

        assertThat(config.connections())
                .extracting(entry -> entry.spec().name())
                .containsExactly("shop");
        assertThat(config.closed()).containsOnlyKeys("other", "file", "far", "a", "b");
        assertThat(config.closed().get("other")).startsWith("config.toml:9: the variable UNSET is not set.");
    }

    @Test
    void aMistakeLeavesTheLastGoodConfigAndIsNamedUntilItIsMended() throws IOException {
        FollowedConfig followed = follow(MASKED);

        save(followed, WRITABLE + "maks = []\n");
        assertThat(followed.inForce().note()).contains("last good one", "config.toml:5: unknown key \"maks\"");
        assertThatThrownBy(followed::takeOver).isInstanceOf(ConfigException.class);

        Files.delete(source.config());
        followed.catchUp();
        assertThat(followed.inForce().note()).contains("config.toml: does not exist");
        assertThat(followed.inForce().edition()).isZero();
        assertThat(logged.toString(UTF_8)).contains("maks", "does not exist");

        save(followed, MASKED);
        assertThat(followed.inForce().note()).isNull();
    }

    @Test
    void noPartOfAHalfWrittenFileOpensAnything() {
        String config = MASKED + "deny_tables = [\"pay\"]\n";
        FollowedConfig followed = follow(config);
        for (int length = 0; length <= config.length(); length++) {
            save(followed, config.substring(0, length));

            assertThat(followed.inForce().edition()).isZero();
            assertThat(followed.inForce().note() == null).isEqualTo(length >= config.length() - 1);
        }
    }

    @Test
    void itFollowsARenameCrlfAndALinkThatIsPointedElsewhere() throws IOException {
        FollowedConfig followed = follow(Home.SHOP);

        home.write("swap", "\uFEFF" + (Home.SHOP + "mask = ['a']\n").replace("\n", "\r\n"), "rw-------");
        Files.move(home.file("swap"), source.config(), StandardCopyOption.ATOMIC_MOVE);
        followed.catchUp();
        assertThat(shop(followed).masking().mask()).hasToString("[a]");

        home.write("real.toml", Home.SHOP + "mask = ['b']\n", "rw-------");
        Files.delete(source.config());
        Files.createSymbolicLink(source.config(), home.file("real.toml"));
        followed.catchUp();
        assertThat(shop(followed).masking().mask()).hasToString("[b, a]");

        // The same size, within the same tick of the file system's clock.
        home.write("real.toml", Home.SHOP + "mask = ['c']\n", "rw-------");
        followed.catchUp();
        assertThat(shop(followed).masking().mask()).hasToString("[c, b, a]");
    }

    @Test
    void aPersonSeesWhatHasChangedAndNoPassword() throws IOException {
        home.config(Home.SHOP + "password = \"hunter2\"\n" + OTHER).dotEnv("A=hunter3\n");
        Acceptance.give(ConfigFiles.read(source));
        home.config(Home.SHOP + "password = \"hunter4\"\n" + OTHER.replace("app@", "app:hunter5@") + "# \033[2K\n")
                .dotEnv("A=hunter6\n");

        ConfigChanges changes = new ConfigChanges(ConfigFiles.read(source), Acceptance.last(source));

        assertThat(changes.differences())
                .containsSubsequence(
                        "  [connections.shop]",
                        "- password = \"***\"",
                        "+ password = \"***\"",
                        "  [connections.other]",
                        "+ url = \"postgres://app:***@localhost/other\"",
                        "+ .env: A=***");
        assertThat(changes.whole() + " " + Acceptance.last(source)).doesNotContain("hunter", "\033");
    }

    @Test
    void aPasswordIsHiddenWholeAndHidesNoHost() {
        home.config("""
                password = "p@ss&hunter;2"
                url = "postgres://app:pw\\u0040prod\\u002fshop\\u003fapplication_name=@localhost/dev"
                """);
        assertThat(new ConfigChanges(ConfigFiles.read(source), Acceptance.last(source)).whole())
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("password = \"***\""),
                        line -> assertThat(line).contains("app:***", "prod"));
    }

    private FollowedConfig follow(String config) {
        home.config(config);
        return new FollowedConfig(
                source, new TextLog(TextLog.Level.WARN, new PrintStream(logged, true, UTF_8), null), _ -> {});
    }

    private void save(FollowedConfig followed, String config) {
        home.config(config);
        followed.catchUp();
    }

    private static ConnectionSpec shop(FollowedConfig followed) {
        return followed.inForce().config().connections().getFirst().spec();
    }
}
