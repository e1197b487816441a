package dev.sluice.bootstrap.config;

import static dev.sluice.bootstrap.config.Home.SHOP;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.ExportLimits;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigLoaderTest {
    private Home home;

    @BeforeEach
    void makeHome(@TempDir Path folder) {
        home = new Home(folder);
    }

    @Test
    void productionHasTighterDefaults() {
        Config config = home.config(SHOP + SHOP.replace("shop]", "live]").replace("dev", "Production"))
                .load();

        ConnectionSpec dev = config.connections().get(0).spec();
        ConnectionSpec live = config.connections().get(1).spec();
        assertThat(dev.budget()).isNull();
        assertThat(dev.limits()).isEqualTo(Limits.DEFAULT);
        assertThat(dev.writes().maxAffectedRows()).isEqualTo(100_000);
        assertThat(live.budget()).isEqualTo(new Budget(200, 20_000, 300, 60));
        assertThat(live.writes()).isEqualTo(new WritePolicy(100, WritePolicy.Approval.SLUICE, false, 7));
        assertThat(config.audit())
                .isEqualTo(new Config.Audit(home.path().resolve(".local/state/sluice/audit"), 90, true, false));
    }

    @Test
    void aConnectionAddsToAndOverridesWhatIsShared() {
        Config config = home.env("ROWS", "50").config("""
                mask = ["salary"]
                limits = { timeout_ms = 900, max_rows = 2000 }
                audit = { dir = "trail", keep_days = 0 }
                """ + SHOP + """
                mask = ["customers.phone"]
                limits = { max_rows = "${ROWS}" }
                budget = { queries = 5 }
                schemas = ["b", "a"]
                deny_tables = ["a.pay*"]
                description = "${ROWS} or $${ROWS}"
                """).load();

        ConnectionSpec spec = config.connections().getFirst().spec();
        assertThat(spec.limits()).isEqualTo(new Limits(50, 50, 16_000, 500, 900, 5_000, 4, ExportLimits.DEFAULT));
        assertThat(spec.masking().mask()).hasToString("[salary, customers.phone]");
        assertThat(spec.budget()).isEqualTo(new Budget(5, 20_000, 300, 60));
        assertThat(spec.tables().schemas()).containsExactly("b", "a");
        assertThat(spec.tables().permits(new TableName("a", "Payroll"))).isFalse();
        assertThat(spec.description()).isEqualTo("50 or ${ROWS}");
        assertThat(config.audit()).isEqualTo(new Config.Audit(home.file("trail"), 0, true, false));
    }

    @Test
    void reportsEveryMistakeWithItsLine() {
        List<String> mistakes = home.config("""
                default_connection = "shpo"
                [limits]
                max_row = 5
                timeout_ms = 0
                [connections.shop]
                url = "postgres://app@${DB_HOST}/shop"
                env = "prod-eu"
                readonly = true
                [connections.other]
                url = "oracle://db"
                env = "dev"
                access = ["write"]
                """).mistakes();

        assertThat(mistakes)
                .zipSatisfy(
                        List.of(
                                "1: default_connection \"shpo\" is not a connection. Use one of: shop, other.",
                                "3: unknown key \"max_row\". Did you mean max_rows?",
                                "4: timeout_ms must be a whole number from 1",
                                "5: connection \"shop\" has no access.",
                                "6: the variable DB_HOST is not set.",
                                "7: env \"prod-eu\" is not known.",
                                "8: unknown key \"readonly\". A connection's access",
                                "10: the URL does not start with a known scheme.",
                                "12: \"write\" is not a permission.",
                                "12: access must include \"read\"."),
                        (mistake, start) -> assertThat(mistake).startsWith("config.toml:" + start));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            max_rows = 5 => belongs under [limits]
            default_connection = "shop" => top of the file
            denyTables = ["a"] => Did you mean deny_tables?
            port = 5432 => part of a connection's url
            deny_tables = "a" => must be a list
            deny_tables = ["a, b"] => own quotes
            deny_tables = [["a"]] => must be a string
            deny_tables = ["pay\\u00A0"] => invisible character
            mask = ["^pw_.*"] => Write "pw_*".
            mask = [".*salary.*"] => Write "*salary*".
            mask = ["(?i)^(iban|bic)_[0-9]+$"] => Write "iban_*", "bic_*".
            mask = ["iban|bic"] => Write "*iban*", "*bic*".
            schemas = ["a*"] => exact names
            require_opt_in = "yes" => true or false
            limits = { default_rows = 9, max_rows = 8 } => above max_rows
            limits = { max_rows = 1.5 } => whole number
            limits = { max_rows = 99999999999 } => whole number
            budget = 5 => must be a table
            max_affected_rows = -1 => whole number
            user = "$HOME" => Write ${HOME}
            password_command = ["./a\\u0000"] => NUL
            approval = "never" => sluice or client
            api_key = "${HOME}" => for Elasticsearch
            description = "${a-b}" => does not start a variable
            password_command = "pass db" => must be a list
            password_command = ["pass db"] => without a shell
            password_command = [] => is empty
            env = "dev" => already defined on line 3
            keyring = True => lower case
            description = “shop” => curly quotes
            description = "D:\\my" => single quotes
            """)
    void namesTheCause(String line, String cause) {
        assertThat(home.config(SHOP + line + "\n").mistake())
                .startsWith("config.toml:5: ")
                .contains(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password = s3cret",
                "password = \"s3cret",
                "password = \"s3cret\\q\"",
                "password = \"a\"s3cret\"",
                "s3cret",
                "password = [\"s3cret\"]",
                "password: s3cret",
                "\"postgres://a:s3cret@b\" = 1",
                "approval = \"redis://:s3cret@b\""
            })
    void neverQuotesWhatMayBeAPassword(String line) {
        assertThat(home.config(SHOP + line + "\n").mistakes())
                .isNotEmpty()
                .noneMatch(mistake -> mistake.contains("s3cret"));
    }

    @Test
    void neverNamesAnOptionThatMayBeTheRestOfAPassword() {
        assertThat(home.config(SHOP.replaceFirst("url = .*", "url = 'postgres://app@db/shop?password=ab&s3cret=cd'"))
                        .mistake())
                .contains("password key")
                .doesNotContain("s3cret");
    }

    @Test
    void pseudonymizedNamesAreMaskedOnesAndAnUnknownPresetIsNamed() {
        Masking masking = home.config("pseudonymize = ['@personal']\n" + SHOP + "mask = ['phone', '@timestamp']\n")
                .spec()
                .masking();
        assertThat(masking.mask()).hasToString("[@personal, phone, @timestamp]");
        assertThat(masking.strict()).hasToString("[phone, @timestamp]");
        assertThat(home.config(SHOP + "pseudonymize = ['@pii']\n").mistake()).contains("\"@pii\"", "@personal");
        assertThat(home.config(SHOP + "lookup = ['@personal']\n").mistake()).contains("takes no preset");
    }

    @Test
    void theUserMayBeItsOwnKey() {
        assertThat(home.config(SHOP.replace("app@", "") + "user = 'me@corp'\n")
                        .spec()
                        .endpoint()
                        .user())
                .isEqualTo("me@corp");
        assertThat(home.config(SHOP + "user = 'other'\n").mistake()).contains("different users");
    }

    @Test
    void scriptsCannotStandBesideTableRules() {
        assertThat(home.config(SHOP + "allow_scripts = true\n").spec().writes().allowScripts())
                .isTrue();
        for (String key : List.of("schemas", "allow_tables", "deny_tables")) {
            assertThat(home.config(SHOP + "allow_scripts = true\n" + key + " = [\"a\"]\n")
                            .mistake())
                    .contains(":5: allow_scripts cannot");
        }
    }

    @Test
    void theTrailStaysOnWhileProductionCanWrite() {
        home.config(
                "audit.enabled = false\n" + SHOP.replace("dev", "prod").replace("\"read\"", "\"READ\", \"update\""));
        assertThat(home.mistake()).startsWith("config.toml:1: the audit trail cannot be off");

        Config narrowed = Home.load(new ConfigSource(null, null, home.environment(), true));
        assertThat(narrowed.connections().getFirst().spec().access()).containsExactly(Permission.READ);
        assertThat(narrowed.audit().enabled()).isFalse();
    }

    @Test
    void enginesHaveRulesOfTheirOwn() {
        String redis = SHOP.replace("postgres://app@localhost/shop", "redis://localhost");
        assertThat(home.config(redis + "schemas = [2, \"0\"]\n").spec().tables().schemas())
                .containsExactly("2", "0");
        assertThat(home.config(redis + "schemas = [\"01\"]\n").mistake()).contains("database numbers");
        assertThat(home.config(redis.replace("redis", "opensearch").replace("\"read\"", "\"read\", \"insert\""))
                        .mistake())
                .contains("read-only");

        home.config(SHOP.replace("postgres://app@localhost/shop", "sqlite:shop.db"));
        assertThat(home.mistake()).contains(":2: the SQLite file shop.db does not exist");
        assertThat(home.write("shop.db", "", "rw-------").spec().endpoint().database())
                .isEqualTo(home.file("shop.db").toString());
    }

    @Test
    void optInNamesWholeConnections() {
        home.config(SHOP + "require_opt_in = true\n");
        assertThat(home.spec().optIn()).isEqualTo(ConnectionSpec.OptIn.MISSING);
        assertThat(home.env("SLUICE_OPT_IN", "shop2,sho").spec().optIn()).isEqualTo(ConnectionSpec.OptIn.MISSING);
        assertThat(home.env("SLUICE_OPT_IN", "a, shop").spec().optIn()).isEqualTo(ConnectionSpec.OptIn.GIVEN);
        assertThat(home.env("SLUICE_OPT_IN", "ALL").spec().optIn()).isEqualTo(ConnectionSpec.OptIn.GIVEN);
    }

    @Test
    void takesWhatEditorsSave() throws IOException {
        assertThat(home.config("\uFEFF" + SHOP.replace("\n", "\r\n")).spec().env())
                .isEqualTo(Env.DEV);

        assertThat(home.config("default_connection = 'SHOP'\n" + SHOP).load().defaultConnection())
                .isEqualTo("shop");
        assertThat(home.config(SHOP.replace("\n", "\r")).mistake()).contains("CR alone");
        assertThat(home.config("```toml\n" + SHOP).mistake()).contains(":1:", "Markdown");

        Files.writeString(home.file("config.toml"), SHOP, UTF_16);
        assertThat(home.mistake()).contains("Save it as UTF-8");
    }

    @Test
    void refusesAFileThatOthersCanWrite() {
        assertThat(home.write("config.toml", SHOP, "rw-r--r--").mistakes()).isEmpty();
        assertThat(home.write("config.toml", SHOP, "rw-rw----").mistake()).contains("others can write", "chmod 600");
        assertThat(home.config(SHOP).write(".env", "", "rw-----w-").mistake()).startsWith(".env: others can write");
    }

    @Test
    void findsTheFileByOptionThenVariableThenXdg() {
        for (String name : List.of("option", "variable", "sluice/config")) {
            home.write(name + ".toml", SHOP + "description = \"" + name + "\"\n", "rw-------");
        }
        assertThat(home.env("XDG_CONFIG_HOME", home.file("").toString()).spec().description())
                .isEqualTo("sluice/config");
        assertThat(home.env("SLUICE_CONFIG", "~/.config/sluice/variable.toml")
                        .spec()
                        .description())
                .isEqualTo("variable");
        Config chosen = Home.load(new ConfigSource(home.file("option.toml"), null, home.environment(), false));
        assertThat(chosen.connections().getFirst().spec().description()).isEqualTo("option");
    }

    @Test
    void aMissingConfigPointsToTheNextStep() {
        assertThat(home.mistake()).contains("sluice init", "--demo");
        assertThat(home.env("SLUICE_URL", "redis://localhost")
                        .env("SLUICE_CONFIG", "${HOME}/a.toml")
                        .mistake())
                .contains("without expanding");
    }

    @Test
    void aUrlAloneIsReadOnlyAndProduction() {
        ConnectionSpec spec =
                home.env("SLUICE_URL", "postgres://app:one@localhost/shop").spec();
        assertThat(spec.name()).isEqualTo("default");
        assertThat(spec.env()).isEqualTo(Env.PROD);
        assertThat(spec.access()).containsExactly(Permission.READ);
        assertThat(home.password().get().reveal()).isEqualTo("one");
        assertThat(home.env("SLUICE_PASSWORD", "two").password().get().reveal()).isEqualTo("two");

        home.write("shop.db", "", "rw-------").env("SLUICE_URL", "sqlite:shop.db");
        assertThat(home.spec().env()).isEqualTo(Env.LOCAL);
        assertThat(home.env("SLUICE_ENV", "Staging").spec().env()).isEqualTo(Env.STAGING);
        assertThat(home.env("SLUICE_ENV", "live").mistake()).startsWith("SLUICE_ENV: env \"live\"");
        assertThat(home.env("SLUICE_URL", "${env:DB_URL}").mistake())
                .startsWith("SLUICE_URL:")
                .contains("without expanding");
    }

    @Test
    void withoutAHomeNothingGoesToARelativeFolder(@TempDir Path folder) {
        Home homeless = new Home(folder).env("HOME", "?").env("SLUICE_URL", "postgres://localhost/shop");
        assertThat(homeless.mistake()).contains("no home folder", "XDG_STATE_HOME");

        homeless.env("XDG_STATE_HOME", folder.toString());
        assertThat(homeless.load().audit().dir()).isEqualTo(folder.resolve("sluice/audit"));
        ConfigSource source = new ConfigSource(null, null, homeless.environment(), false);
        assertThat(source.storeFolder()).isEqualTo(folder.resolve("sluice/store"));
        assertThat(source.config().toString()).doesNotContain("?");
    }
}
