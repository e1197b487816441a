package dev.sluice.application.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.Caller;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableAccess;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.rule.AccessRequest;
import dev.sluice.domain.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Gates, rules, budget and audit. */
class PipelineTest {
    private static final String SELECT = "SELECT * FROM orders";
    private static final String DELETE = "DELETE FROM orders";

    private final Rig rig = new Rig();

    @Test
    void aReadIsMaskedAndAuditedWithoutItsValues() {
        Answer.Data data = (Answer.Data) rig.answer(Request.of(Tool.DB_QUERY, null, SELECT + " LIMIT 77"));

        assertThat(new Rig.PlainJson().write(data.body().get("rows"))).isEqualTo("[[1,'***'],[2,'***'],[3,'***']]");
        assertThat(rig.events).containsExactly("catalog", "read", "audit ok");
        assertThat(rig.audited("statement")).isEqualTo("'SELECT * FROM orders LIMIT ?'");
        assertThat(rig.audited("masked")).isEqualTo("['password']");
    }

    @ParameterizedTest
    @CsvSource({
        "DB_QUERY,      live,  SELECT 1,                 wrong_tool",
        "DB_WRITE_PROD, local, DELETE FROM orders,       wrong_tool",
        "DB_QUERY,      other, SELECT 1,                 bad_argument",
        "DB_WRITE,      local, ,                         bad_argument",
        "DB_QUERY,      local, GRANT ALL ON t TO x,      statement_refused",
        "DB_QUERY,      local, DELETE FROM orders,       wrong_tool",
        "DB_WRITE,      local, UPDATE orders SET id = 1, permission_denied",
        "DB_WRITE_PROD, live,  UPDATE orders SET id = 1, permission_denied"
    })
    void aRefusalReachesNoStoreAndIsAudited(Tool tool, String connection, String query, String code) {
        assertThat(Rig.code(rig.answer(Request.of(tool, connection, query)))).isEqualTo(code);
        assertThat(rig.events).containsExactly("audit refused");
        assertThat(rig.audited("code")).isEqualTo("'" + code + "'");
    }

    @Test
    void aConnectionThatAwaitsOptInIsOnlyListed() {
        rig.optIn = ConnectionSpec.OptIn.MISSING;
        rig.rules.add(new Rule() {
            @Override
            public Set<TableName> factsWanted(AccessRequest call) {
                return Set.of(ListStore.TABLE);
            }

            @Override
            public Optional<Refusal> objection(AccessRequest call) {
                return Optional.empty();
            }
        });

        assertThat(rig.call(Tool.DB_QUERY, SELECT)).isEqualTo("opt_in_required");
        assertThat(Rig.code(rig.answer(Request.of(Tool.DB_SCHEMA, "local", null))))
                .isEqualTo("opt_in_required");
        assertThat(rig.call(Tool.DB_LIST, null)).isEqualTo("ok");
        assertThat(rig.events).containsExactly("audit refused", "audit refused", "audit ok");
    }

    @Test
    void tableRulesJudgeWhatANameLeadsTo() {
        rig.tables = new TableRules(List.of(), List.of(), List.of(new Glob("orders")), true);

        assertThat(rig.call(Tool.DB_QUERY, "SELECT * FROM alias")).isEqualTo("table_denied");
        assertThat(rig.events).containsExactly("catalog", "audit refused");
    }

    @Test
    void tableAccessJudgesWhatAWrittenNameLeadsTo() {
        TableAccess.Entry readOnly = new TableAccess.Entry(new Glob("orders"), Set.of(Permission.READ));
        rig.tables = new TableRules(
                List.of(), List.of(), List.of(), List.of(), true, new TableAccess(List.of(readOnly), true));

        assertThat(rig.call(Tool.DB_QUERY, SELECT)).isEqualTo("ok");
        assertThat(rig.call(Tool.DB_WRITE, "DELETE FROM alias")).isEqualTo("permission_denied");
        assertThat(rig.events).containsExactly("catalog", "read", "audit ok", "catalog", "audit refused");
    }

    @Test
    void aRuleSeesWhoCallsWhichToolOnWhichConnection() {
        List<String> seen = new ArrayList<>();
        rig.rules.add(call -> {
            seen.add(call.requester().user() + " " + call.request().tool().label() + " "
                    + call.connection().name() + " " + call.needs().permissions());
            return Optional.empty();
        });

        rig.call(Tool.DB_LIST, null);
        rig.answer(Request.of(Tool.DB_SCHEMA, "live", null));
        rig.answer(Request.of(Tool.DB_HEALTH, "live", null));
        rig.call(Tool.DB_WRITE, DELETE);

        assertThat(seen)
                .containsExactly(
                        "ann db_list local [READ]",
                        "ann db_list live [READ]",
                        "ann db_schema live [READ]",
                        "ann db_health live [READ]",
                        "ann db_write local [DELETE]");
    }

    @Test
    void anObjectionKeepsAConnectionOutOfTheListAndItsSchemaUnread() {
        rig.rules.add(call -> Optional.of(Code.PERMISSION_DENIED.refusal("Not today."))
                .filter(_ -> call.connection().isProduction()));

        Answer.Data list = (Answer.Data) rig.answer(Request.of(Tool.DB_LIST, null, null));

        assertThat(new Rig.PlainJson().write(list.body()))
                .contains("name:'local'", "A connection is left out: Not today.")
                .doesNotContain("live");
        assertThat(Rig.code(rig.answer(Request.of(Tool.DB_SCHEMA, "live", null))))
                .isEqualTo("permission_denied");
        assertThat(rig.events).containsExactly("audit ok", "audit refused");
    }

    @Test
    void aRuleThatThrowsLetsNothingThrough() {
        rig.rules.add(_ -> {
            throw new IllegalStateException("a private value");
        });

        assertThat(rig.call(Tool.DB_WRITE, DELETE)).isEqualTo("database_error");
        assertThat(rig.events).containsExactly("catalog", "audit error");
        assertThat(rig.warnings).singleElement().asString().doesNotContain("private");
    }

    @Test
    void theBudgetRunsOutAndRefillsWithTheClock() {
        rig.budget = new Budget(2, 100, 100, 60);

        assertThat(Stream.generate(() -> rig.call(Tool.DB_QUERY, SELECT)).limit(3))
                .containsExactly("ok", "ok", "budget_exhausted");
        rig.clock.advance(Duration.ofMinutes(59));
        assertThat(rig.call(Tool.DB_QUERY, SELECT)).isEqualTo("budget_exhausted");
        rig.clock.advance(Duration.ofMinutes(1));
        assertThat(rig.call(Tool.DB_QUERY, SELECT)).isEqualTo("ok");
    }

    @Test
    void aReadGetsOnlyTheRowsThatAreLeft() {
        rig.budget = new Budget(10, 5, 100, 60);
        rig.call(Tool.DB_QUERY, SELECT);

        Answer.Data second = (Answer.Data) rig.answer(Request.of(Tool.DB_QUERY, null, SELECT));

        assertThat(second.count()).isEqualTo(2);
        assertThat(second.notes()).contains("The budget had only 2 rows left.");
    }

    @Test
    void aReadThatFailsStillSpendsItsTime() {
        rig.budget = new Budget(10, 100, 5, 60);
        rig.store.onWork = () -> {
            rig.clock.advance(Duration.ofSeconds(5));
            throw Code.TIMEOUT.refusal("Too slow.");
        };

        assertThat(rig.call(Tool.DB_QUERY, SELECT)).isEqualTo("timeout");
        assertThat(rig.audited("duration_ms")).isEqualTo("5000");
        assertThat(rig.call(Tool.DB_QUERY, SELECT)).isEqualTo("budget_exhausted");
    }

    @Test
    void aCallWhoseTimeRanOutInTheQueueIsNotRun() {
        Caller waiting = rig.caller();
        rig.clock.advance(Duration.ofMillis(Limits.DEFAULT.timeoutMs()));

        assertThat(Rig.code(rig.pipeline().answer(Request.of(Tool.DB_WRITE, null, DELETE), waiting)))
                .isEqualTo("timeout");
        assertThat(rig.events).containsExactly("audit error");
    }

    @Test
    void aWriteIsOnDiskBeforeItRuns() {
        assertThat(rig.call(Tool.DB_WRITE, DELETE)).isEqualTo("ok");
        assertThat(rig.events).containsExactly("catalog", "sync intent", "write", "audit ok");
        assertThat(rig.audit.getFirst().get("id")).isEqualTo(rig.audit.getLast().get("id"));
        assertThat(rig.audited("rows")).isEqualTo("3");
    }

    @Test
    void withoutATrailReadsGoOnAndWritesDoNot() {
        rig.diskIsFull = true;

        assertThat(rig.call(Tool.DB_QUERY, SELECT)).isEqualTo("ok");
        assertThat(rig.call(Tool.DB_WRITE, DELETE)).isEqualTo("audit_failed");
        assertThat(rig.store.keys).hasSize(3);
    }

    @Test
    void aFaultLeavesOnlyAWritesOutcomeUnknown() {
        rig.store.onWork = () -> {
            throw new IllegalStateException();
        };

        assertThat(rig.call(Tool.DB_QUERY, SELECT)).isEqualTo("database_error");
        assertThat(rig.call(Tool.DB_WRITE, DELETE)).isEqualTo("outcome_unknown");
        assertThat(rig.events)
                .containsExactly("catalog", "read", "audit error", "catalog", "sync intent", "write", "audit error");
    }

    @Test
    void argumentsThatCannotBeReadAreAuditedToo() {
        rig.pipeline().refuse(Tool.DB_WRITE, Code.BAD_ARGUMENT.refusal("No."), rig.caller());

        assertThat(rig.events).containsExactly("audit refused");
        assertThat(rig.audited("tool")).isEqualTo("'db_write'");
    }
}
