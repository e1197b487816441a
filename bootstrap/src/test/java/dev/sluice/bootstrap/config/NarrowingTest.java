package dev.sluice.bootstrap.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds when a call must satisfy two configs. */
class NarrowingTest {
    private static final String WIDE = """
            [connections.shop]
            url = "postgres://app@localhost/shop"
            env = "dev"
            access = ["read", "insert", "update", "ddl", "call"]
            unmask = ["token"]
            lookup = ["code"]
            trusted_views = ["report"]
            budget = { queries = 900, rows = 900, db_seconds = 900, window_minutes = 10 }
            max_affected_rows = 500
            undo_days = 30
            approval = "client"
            allow_scripts = true
            who = ["ana", "ben"]
            approvers = ["cy", "di"]
            """;

    private static final String NARROW = """
            [connections.shop]
            url = "postgres://app@localhost/shop"
            env = "prod"
            access = ["read", "update"]
            require_opt_in = true
            schemas = ["sales"]
            allow_tables = ["order*"]
            deny_tables = ["orders_old"]
            table_access = { orders = ["read"] }
            mask = ["salary"]
            budget = { queries = 5, rows = 5, db_seconds = 5, window_minutes = 90 }
            max_affected_rows = 5
            undo_days = 30
            saved_only = true
            who = ["ana"]
            approvers = ["cy"]
            [connections.shop.limits]
            default_rows = 5
            max_rows = 6
            max_chars = 5000
            max_cell_chars = 100
            timeout_ms = 1000
            connect_timeout_ms = 1000
            max_connections = 1
            max_export_rows = 5
            max_export_mb = 5
            export_timeout_ms = 2000
            """;

    private static final Set<String> NO_LIMITS =
            Set.of("name", "endpoint", "description", "schemaDescriptions", "dotsQualify", "undoDays");

    private final Home home;

    NarrowingTest(@TempDir Path folder) {
        home = new Home(folder);
    }

    /** A new field fails here until the two configs above differ in it, and then until it is merged. */
    @Test
    void everyFieldOfAConnectionTakesItsNarrowerValueWhicheverConfigHasIt() throws ReflectiveOperationException {
        ConnectionSpec wide = home.config(WIDE).spec();
        ConnectionSpec narrow = home.config(NARROW).spec();

        assertDifferEverywhere("", wide, narrow);
        assertThat(wide.and(narrow)).contains(narrow);
        assertThat(narrow.and(wide)).contains(narrow);
    }

    @Test
    void aMaskBeatsAPseudonymAndAnUnmaskNeedsBoth() {
        Masking both = both(
                        "mask = ['email']\nunmask = ['*']", "pseudonymize = ['email', 'phone']\nunmask = ['api_token']")
                .masking();

        assertThat(both.isOff()).isFalse();
        assertThat(both.strict()).hasToString("[email, phone]");
        assertThat(both("pseudonymize = ['email', 'phone']", "mask = ['email']")
                        .masking()
                        .strict())
                .hasToString("[email]");
        assertThat(both.mask()).hasToString("[email, phone]");
        assertThat(both.unmask()).hasToString("[api_token]");
    }

    @Test
    void noColumnThatWasInTheClearJoinsThePseudonyms() {
        String before = "pseudonymize = ['*email']\nunmask = ['shop_email']\n";
        assertThat(both(before, before + "mask = ['pay']").masking().hasPseudonyms())
                .isTrue();
        for (String edited : List.of(before.replace("'*email'", "'*email', 'note'"), "pseudonymize = ['*email']")) {
            Masking both = both(before, edited).masking();
            assertThat(both.hasPseudonyms()).isFalse();
            assertThat(both.mayMask("email")).isTrue();
        }
        ConnectionSpec masked = both(before, "mask = ['*email']");
        assertThat(masked.and(spec("pseudonymize = ['note']"))
                        .orElseThrow()
                        .masking()
                        .hasPseudonyms())
                .isFalse();
    }

    @Test
    void theDaysOfUndoStay() {
        assertThat(both("undo_days = 0", "undo_days = 90").writes().undoDays()).isZero();
        assertThat(both("undo_days = 90", "undo_days = 0").writes().undoDays()).isEqualTo(90);
    }

    @Test
    void listsThatShareNothingOpenNothing() {
        for (ConnectionSpec spec : List.of(
                both("schemas = ['a']", "schemas = ['b']"), both("allow_tables = ['x']", "allow_tables = ['y']"))) {
            assertThat(List.of(table("a.x"), table("a.y"), table("b.x"), table("c.z")))
                    .noneMatch(spec.tables()::permits);
        }
    }

    @Test
    void theDefaultSchemaStays() {
        assertThat(both("schemas = ['a', 'b', 'c']", "schemas = ['b', 'a']")
                        .tables()
                        .schemas())
                .containsExactly("a", "b");
    }

    @Test
    void noPairOfTableRulesAllowsWhatEitherForbids() {
        List<String> policies = List.of(
                "",
                "allow_tables = ['order*']",
                "allow_tables = ['orders', 'sales.*']",
                "allow_tables = ['*s']\ndeny_tables = ['users']",
                "table_access = { '*' = ['read'], orders = ['read', 'update'] }",
                "table_access = { 'order*' = ['read', 'insert'], 'sales.orders' = ['read', 'insert', 'update'] }",
                "table_access = { '*s' = ['read', 'update'], users = ['read', 'insert'] }");
        List<ConnectionSpec> specs = policies.stream().map(this::spec).toList();
        for (ConnectionSpec one : specs) {
            for (ConnectionSpec other : specs) {
                ConnectionSpec both = one.and(other).orElseThrow();
                for (String name : List.of("sales.orders", "hr.orders", "hr.order_log", "sales.users", "hr.pay")) {
                    TableName table = table(name);
                    assertThat(both.accessOn(table))
                            .isSubsetOf(one.accessOn(table))
                            .isSubsetOf(other.accessOn(table));
                    if (both.tables().permits(table)) {
                        assertThat(List.of(one, other))
                                .allMatch(spec -> spec.tables().permits(table));
                    }
                }
            }
        }
        assertThat(both(policies.get(1), policies.get(2)).tables().permits(table("hr.orders")))
                .isTrue();
        assertThat(both(policies.get(4), policies.get(6)).accessOn(table("hr.orders")))
                .contains(Permission.UPDATE);
    }

    @Test
    void withNoApproverInCommonNobodyDecides() {
        Identity ana = new Identity("ana", Set.of(), Identity.Source.TOKEN);
        Identity ben = new Identity("ben", Set.of(), Identity.Source.TOKEN);

        Audience both =
                both("who = ['ana']", "who = ['ana']\napprovers = ['ben']").audience();

        assertThat(both.admits(ana)).isTrue();
        assertThat(List.of(ana, ben)).noneMatch(person -> both.letsDecide(person, ana.id()));
    }

    private ConnectionSpec both(String one, String other) {
        return spec(one).and(spec(other)).orElseThrow();
    }

    private ConnectionSpec spec(String keys) {
        return home.config(Home.SHOP.replace("\"read\"", "'read', 'insert', 'update'") + keys)
                .spec();
    }

    private static TableName table(String dotted) {
        return new TableName(dotted.substring(0, dotted.indexOf('.')), dotted.substring(dotted.indexOf('.') + 1));
    }

    private static void assertDifferEverywhere(String path, Object one, Object other)
            throws ReflectiveOperationException {
        assertThat(one).as(path).isNotEqualTo(other);
        if (one instanceof Record) {
            for (RecordComponent field : one.getClass().getRecordComponents()) {
                if (!NO_LIMITS.contains(field.getName())) {
                    assertDifferEverywhere(
                            path + "." + field.getName(),
                            field.getAccessor().invoke(one),
                            field.getAccessor().invoke(other));
                }
            }
        }
    }
}
