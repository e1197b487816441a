package dev.sluice.application.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.answer.AnswerSink;
import dev.sluice.application.health.HealthReport;
import dev.sluice.application.health.SlowStatementAdvice;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Check;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the report makes of an engine's checks. */
class HealthAnswersTest {
    private final Rig rig = new Rig();
    private final List<Check> checks = new ArrayList<>();

    @Test
    void anEngineWithoutChecksSaysSo() {
        Answer.Data answer = (Answer.Data) rig.answer(Request.of(Tool.DB_HEALTH, "live", null));

        assertThat(new Rig.PlainJson().write(answer.body()))
                .isEqualTo("{notes:['Nothing was checked: Sluice has no checks for A list.']}");
    }

    @Test
    void theWorstComeFirstAndWhatHasNoRoomIsNamed() {
        for (int i = 0; i < 40; i++) {
            checks.add(
                    giving(Check.of("waste" + i).always(Check.Severity.NOTICE).why("word ".repeat(30)), "SELECT 1"));
        }
        checks.add(giving(Check.of("fire").always(Check.Severity.CRITICAL), "SELECT 1"));

        assertThat(ask())
                .startsWith("{findings:[{severity:'critical',check:'fire'")
                .contains("no room", "waste39.")
                .hasSizeLessThan(4_400);
    }

    @Test
    void aCheckThatIsStuckOrRefusedCostsNoOtherItsFinding() {
        for (Code code : List.of(Code.TIMEOUT, Code.DATABASE_ERROR)) {
            checks.add(Check.of(code.label())
                    .always(Check.Severity.WARNING)
                    .needs("a grant")
                    .measures(() -> {
                        throw code.refusal("hunter2");
                    }));
        }
        checks.add(giving(Check.of("found").always(Check.Severity.WARNING), "SELECT 1"));

        assertThat(ask())
                .contains("check:'found'", "checks:['timeout']", "checks:['database_error']", "It needs a grant.")
                .doesNotContain("passed", "hunter2");
    }

    /** Every name here leads to the one table, which is closed. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            false | UPDATE t SET a = 'hunter2', b = 7 -- hunter2   | UPDATE t SET a = ?, b = ? /* ? */
            false | INSERT INTO t VALUES (1, 'cut short, hunt      | INSERT INTO t VALUES ( ?
            true  | SELECT * FROM alias WHERE id = $1              | (withheld: it may name a closed table)
            true  | VACUUM FREEZE whatever ( alias                 | (withheld: it may name a closed table)
            true  | SELECT pg_advisory_lock($1)                    | SELECT pg_advisory_lock($1)
            true  | SELECT CAST(NULL AS alias)                     | (withheld: it may name a closed table)
            false | SET app.tenant TO "acme"; UPDATE t SET a = b   | SET app.tenant TO ?; UPDATE t SET a = b
            false | BEGIN; SET LOCAL app.tenant = acme             | BEGIN; SET LOCAL app.tenant = ?
            true  | SELECT json_populate_record(NULL::alias, $1)   | (withheld: it may name a closed table)
            true  | CREATE TYPE pair AS (a alias)                  | (withheld: it may name a closed table)
            true  | SELECT alias ORDER BY $1                       | SELECT alias ORDER BY $1
            true  | COMMIT                                         | COMMIT
            """)
    void aStatementShowsNoValueAndNoClosedTable(boolean closed, String statement, String shown) {
        if (closed) {
            rig.tables = new TableRules(List.of(), List.of(), List.of(new Glob("orders")), true);
        }
        checks.add(giving(Check.of("found").always(Check.Severity.WARNING), statement));

        assertThat(ask()).contains("{statement:'" + shown + "'}");
    }

    private static Check giving(Check.Builder check, String statement) {
        return check.measures(() -> List.of(Trees.object(Check.STATEMENT, Value.of(statement))));
    }

    private String ask() {
        ConnectionSpec connection =
                rig.pipeline().connections().reachedBy(Tool.DB_HEALTH).getFirst();
        int chars = HealthReport.mostChars(null, connection.limits());
        Json json = new Rig.PlainJson();
        AnswerSink sink =
                new AnswerSink(new AnswerSink.Bounds(0, chars, chars), MaskPlan.BY_KEY, Masking.BUILT_IN, json);
        Deadline deadline = new CallDeadline(rig.clock, rig.caller(), rig.clock.nanos(), 1_000);
        Catalog catalog = rig.store.withCatalog(connection, null, false, deadline, Checked::new);
        new HealthReport(connection, null, catalog, new SlowStatementAdvice(_ -> Optional.empty()), deadline)
                .writeTo(sink);
        return json.write(sink.finish((_, _) -> "").body());
    }

    /** The store's catalog, with this test's checks. */
    private final class Checked implements Catalog {
        private final Catalog catalog;

        Checked(Catalog catalog) {
            this.catalog = catalog;
        }

        @Override
        public List<Check> healthChecks(ConnectionSpec connection) {
            return checks;
        }

        @Override
        public Dialect dialect() {
            return catalog.dialect();
        }

        @Override
        public CatalogFacts facts(Set<TableName> names) {
            return catalog.facts(names);
        }

        @Override
        public Overview overview() {
            return catalog.overview();
        }

        @Override
        public List<TableSummary> tables() {
            return catalog.tables();
        }

        @Override
        public List<ColumnMatch> columnsMatching(List<Glob> patterns) {
            return catalog.columnsMatching(patterns);
        }

        @Override
        public Optional<TableDetail> describe(TableName name) {
            return catalog.describe(name);
        }
    }
}
