package dev.sluice.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.sql.SqlGuard;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A permission that no guard asks for would be granted in a config and protect nothing. */
class PermissionsTest {
    private static final List<String> STATEMENTS = List.of(
            "SELECT a FROM t",
            "INSERT INTO t VALUES (1)",
            "UPDATE t SET a = 1",
            "DELETE FROM t",
            "CREATE TABLE t (a int)",
            "CALL p()",
            "VACUUM t");

    @Test
    void someGuardAsksForEveryPermission() {
        assertThat(neverAskedFor(STATEMENTS))
                .as("teach a guard each of these, and add here a statement that needs it")
                .isEmpty();
    }

    @Test
    void aPermissionThatNoneAsksForIsNoticed() {
        assertThat(neverAskedFor(STATEMENTS.stream()
                        .filter(text -> !text.startsWith("CALL"))
                        .toList()))
                .containsExactly(Permission.CALL);
    }

    private static Set<Permission> neverAskedFor(List<String> statements) {
        Guard guard = new SqlGuard(PostgresDialect.POSTGRESQL);
        Set<Permission> left = EnumSet.allOf(Permission.class);
        statements.forEach(text -> left.removeAll(
                guard.judge(Request.of(Tool.DB_WRITE, null, text)).needs().permissions()));
        return left;
    }
}
