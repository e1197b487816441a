package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example of docs/masking.md. */
class MaskingExampleTest {
    private static final String RECENT = "WITH recent AS (SELECT id, password AS p FROM users WHERE id > 100) ";
    private static final TableName USERS = TableName.of("users");
    private static final CatalogFacts FACTS = new CatalogFacts(
            "public",
            Map.of(USERS, List.of(new CatalogFacts.Table(USERS, false, columns("id", "name", "password"), List.of()))));

    @Test
    void aRenamedValueIsMaskedByItsPosition() {
        assertThat(plan("SELECT p AS note, id FROM recent ORDER BY id").maskedColumns(columns("note", "id")))
                .containsExactly(0);
        assertThat(plan("SELECT id FROM recent WHERE p IS NULL").maskedColumns(columns("id")))
                .isEmpty();
        assertThat(plan("SELECT count(p) FROM recent").maskedColumns(columns("count")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT upper(p) FROM recent",
                "SELECT id FROM recent WHERE p LIKE 'a%'",
                "SELECT p AS note FROM recent ORDER BY note",
                "SELECT p AS note FROM recent ORDER BY 1",
                "SELECT DISTINCT p FROM recent"
            })
    void anyOtherUseIsRefusedByItsOrigin(String outer) {
        assertThatThrownBy(() -> plan(outer)).hasMessageContaining("unmask = [\"users.password\"]");
    }

    private static MaskPlan plan(String outer) {
        return judge(Server.POSTGRESQL, RECENT + outer).maskPlan(Masking.BUILT_IN, FACTS);
    }

    private static Operation judge(Server server, String sql) {
        return new SqlGuard(server.dialect).judge(Request.of(Tool.DB_QUERY, null, sql));
    }

    private static List<Column> columns(String... names) {
        return Stream.of(names).map(name -> new Column(name, Column.Kind.TEXT)).toList();
    }
}
