package dev.sluice.domain.sql.read;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.MaintenanceForm;
import dev.sluice.domain.sql.dialect.MaintenanceTask;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Statement.Maintenance;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the statements that need {@code maintain}. Each has one plain form, so that it can do nothing besides. */
final class MaintenanceReader {
    private static final Map<String, MaintenanceTask> SIGNALS = Map.of(
            "pg_cancel_backend", MaintenanceTask.CANCEL_STATEMENT, "pg_terminate_backend", MaintenanceTask.END_SESSION);
    private static final Set<String> INTEGER_TYPES = Words.of("INT INTEGER INT4");
    private static final Set<String> VACUUM_WORDS = Words.of("FREEZE VERBOSE ANALYZE ANALYSE");
    private static final Set<String> VACUUM_OPTIONS = Words.of("""
            , FREEZE VERBOSE ANALYZE ANALYSE SKIP_LOCKED INDEX_CLEANUP TRUNCATE PARALLEL DISABLE_PAGE_SKIPPING
            PROCESS_MAIN PROCESS_TOAST SKIP_DATABASE_STATS ONLY_DATABASE_STATS TRUE FALSE ON OFF AUTO""");
    private static final Set<String> UNLOGGED = Words.of("NO_WRITE_TO_BINLOG LOCAL");
    private static final Set<String> CHECK_OPTIONS = Words.of("QUICK FAST MEDIUM EXTENDED CHANGED FOR UPGRADE");

    private final StatementReading reading;
    private final Tokens in;

    MaintenanceReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    /** Reads a whole statement. If it is of another kind, nothing is taken. */
    Optional<Statement> read() {
        for (MaintenanceForm form : reading.dialect.maintenance()) {
            Maintenance found = switch (form) {
                case SIGNAL_FUNCTIONS -> in.accept("SELECT") ? signal() : null;
                case KILL -> in.accept("KILL") ? kill() : null;
                case VACUUM_TABLES -> in.accept("VACUUM") ? vacuumTables() : null;
                case VACUUM_FILE -> in.accept("VACUUM") ? vacuumFile() : null;
                case TABLE_COMMANDS -> in.accept("OPTIMIZE") ? optimize() : in.accept("CHECK") ? check() : null;
            };
            if (found != null) {
                return Optional.of(found);
            }
            in.seek(0);
        }
        return Optional.empty();
    }

    /** In any other query, such as one over {@code pg_stat_activity}, these functions are refused by name. */
    private @Nullable Maintenance signal() {
        if (in.peek().isName()
                && in.peek().text().equals("pg_catalog")
                && in.peek(1).is(".")) {
            in.seek(in.position() + 2);
        }
        MaintenanceTask task = in.peek().isName() ? SIGNALS.get(in.take().text()) : null;
        if (task == null || !in.accept("(")) {
            return null;
        }
        int id = in.position();
        if (!isConstant(in.take()) || (in.accept("::") && !in.acceptAny(INTEGER_TYPES)) || !in.accept(")")) {
            return null;
        }
        if (in.accept("AS")) {
            in.take();
        }
        return in.ended() ? new Maintenance(task, id) : null;
    }

    private Maintenance kill() {
        MaintenanceTask task = !in.accept("CONNECTION") && in.accept("QUERY")
                ? MaintenanceTask.CANCEL_STATEMENT
                : MaintenanceTask.END_SESSION;
        int id = in.position();
        if (!isConstant(in.take()) || !in.ended()) {
            throw Forbidden.ANY_SESSION.refusal("KILL");
        }
        return new Maintenance(task, id);
    }

    private Maintenance vacuumTables() {
        if (IntStream.range(0, in.size()).anyMatch(at -> in.get(at).is("FULL"))) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "VACUUM FULL locks out even readers while it copies the table, so it is"
                            + " always refused. A plain VACUUM makes the space reusable, and holds up no query.");
        }
        if (in.accept("(")) {
            while (!in.accept(")")) {
                boolean size = in.accept("BUFFER_USAGE_LIMIT") && in.peek().is(Token.Kind.STRING);
                if (!size && !in.peek().in(VACUUM_OPTIONS) && !in.peek().is(Token.Kind.NUMBER)) {
                    throw in.unexpected("an option of a plain VACUUM");
                }
                in.take();
            }
        }
        in.skipAll(VACUUM_WORDS);
        if (!in.ended()) {
            tables();
        }
        return new Maintenance(MaintenanceTask.VACUUM, -1);
    }

    private Maintenance vacuumFile() {
        in.accept("MAIN");
        if (in.at("INTO")) {
            throw Forbidden.OUTSIDE.refusal("VACUUM INTO");
        }
        return new Maintenance(MaintenanceTask.VACUUM, -1);
    }

    private Maintenance optimize() {
        in.skipAll(UNLOGGED);
        tableList();
        return new Maintenance(MaintenanceTask.OPTIMIZE, -1);
    }

    private Maintenance check() {
        tableList();
        in.skipAll(CHECK_OPTIONS);
        return new Maintenance(MaintenanceTask.CHECK, -1);
    }

    private void tableList() {
        if (!in.accept("TABLES")) {
            in.expect("TABLE");
        }
        tables();
    }

    private void tables() {
        do {
            reading.mentions.writes(in.tableName());
            reading.nameList();
        } while (in.accept(","));
    }

    private static boolean isConstant(Token token) {
        return token.is(Token.Kind.NUMBER) || token.is(Token.Kind.PLACEHOLDER) || token.is(Token.Kind.STRING);
    }
}
