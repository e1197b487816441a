package dev.sluice.it.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.Sluice;
import dev.sluice.testing.TinyProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DoctorIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
    void sqlEnginesListMaskedColumnsAndRefuseWritesByThemselves(Backend backend) {
        Database db = backend.newDatabase();
        db.execute(
                "CREATE TABLE users (id int, password_hash text, has_password boolean, salary int)",
                "CREATE TABLE payroll (api_key text)");
        Sluice sluice = Sluice.with(db.config("shop", "dev", "read") + """
                mask = ["users.salary", "slary"]
                deny_tables = ["payroll", "payrol"]
                """);

        String doctor = sluice.run("doctor").orFail().out();
        assertThat(doctor)
                .contains(
                        "Connected: ",
                        "users: password_hash, salary",
                        "1 kept out",
                        "\"payrol\", which matches no",
                        "[slary]")
                .doesNotContain("api_key", Server.PASSWORD, "\033", "Shared server");
        if (backend != Backend.SQLITE) {
            assertThat(doctor).contains("can do more than access lists", "GRANT SELECT");
        }
        assertThat(sluice.run("verify", "--strict").orFail().out())
                .contains("Refused by the engine", "Every write was refused");
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "MONGODB", "OPENSEARCH"})
    void elsewhereAnOpenAccountLeavesOnlyTheGuard(Backend backend) {
        var database = backend.newDatabase();
        if (backend == Backend.MONGODB) {
            // A database exists only once it has a collection, and doctor fails on one that does not.
            database.execute("{create: 'items'}");
        }
        Sluice sluice = Sluice.with(database.config("store", "dev", "read"));

        assertThat(sluice.run("doctor", "store").orFail().out()).contains("Connected: ", "only layer behind the guard");
        Command.Result verify = sluice.run("verify", "--strict");
        assertThat(verify.status()).isEqualTo(1);
        assertThat(verify.out()).contains("Not refused", "Only the guard", "0 failures");
    }

    @Test
    void aSharedServersSettingsAreCheckedToo() {
        String shop = Backend.SQLITE.newDatabase().config("shop", "dev", "read");
        String tls = "[server]\ntls_cert = \"" + Certificates.SERVER.cert() + "\"\ntls_key = \"%s\"\n";
        String oidc;
        try (TinyProvider provider = new TinyProvider()) {
            oidc = provider.table();
            Sluice sound = Sluice.with(tls.formatted(Certificates.SERVER.key()) + oidc + shop + "who = [\"ana\"]\n");
            // The tests' certificates last two days.
            assertThat(sound.run("doctor").orFail().out())
                    .contains("tls_cert expires at", "answers, with 1 key", "does not list PKCE")
                    .doesNotContain("open to nobody");
        }
        Command.Result broken = Sluice.with(
                        tls.formatted(Certificates.CLIENT.key()) + oidc + shop + "approval = \"client\"\n")
                .run("doctor");
        assertThat(broken.status()).isEqualTo(1);
        assertThat(broken.out())
                .contains(
                        "cannot be used over HTTP",
                        "shop is open to nobody",
                        "tls_key is not the key",
                        "discovery document could not be read",
                        "3 failures");
    }

    @Test
    void documentsAreListedByPath() {
        Database db = Backend.MONGODB.newDatabase();
        db.execute("{insert: 'users', documents: [{name: 'a', login: {apiKey: 'k'}}]}");
        assertThat(Sluice.with(db.config("store", "dev", "read"))
                        .run("doctor")
                        .orFail()
                        .out())
                .contains("users: login.apiKey");
    }

    @Test
    void oneDeadOrGatedConnectionDoesNotHideTheOthers() {
        Database db = Backend.SQLITE.newDatabase();
        Sluice sluice = Sluice.with("""
                [connections.dead]
                url = "postgres://app:s3cret@127.0.0.1:%d/shop"
                env = "dev"
                access = ["read"]
                """.formatted(Scratch.port()) + db.config("gated", "dev", "read")
                + "require_opt_in = true\n" + db.config("fine", "dev", "read"));

        Command.Result all = sluice.run("doctor");
        assertThat(all.status()).isEqualTo(1);
        assertThat(all.out())
                .containsSubsequence(
                        "dead (", "FAIL", "gated (", "SLUICE_OPT_IN=gated", "fine (", "Connected", "1 failure")
                .doesNotContain("s3cret");
        assertThat(sluice.run("doctor", "fien").status()).isEqualTo(2);
    }

    @Test
    void mistakesInTheConfigAreUsageErrors() {
        Command.Result result =
                Sluice.with("[connections.shop]\nreadonly = true\n").run("doctor");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err().lines()).hasSize(4).allMatch(line -> line.matches(".*config.toml:[12]: .*"));
    }
}
