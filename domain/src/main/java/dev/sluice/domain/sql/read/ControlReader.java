package dev.sluice.domain.sql.read;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.MigrationForm;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import java.util.Optional;
import java.util.Set;

/** Reads LOCK and SET CONSTRAINTS, which act on the transaction that they are in. */
final class ControlReader {
    private static final Set<String> LOCK_WORDS = Words.of("IN ACCESS ROW SHARE UPDATE EXCLUSIVE MODE NOWAIT");

    private final StatementReading reading;
    private final Tokens in;

    ControlReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    /** Empty for any other statement, of which it then has read nothing. */
    Optional<Statement> read() {
        if (reading.takes(MigrationForm.TABLE_LOCKS) && in.accept("LOCK")) {
            return Optional.of(lock());
        }
        if (reading.takes(MigrationForm.CONSTRAINT_TIMING) && in.accept("SET", "CONSTRAINTS")) {
            return Optional.of(constraints());
        }
        return Optional.empty();
    }

    private Statement lock() {
        in.accept("TABLE");
        do {
            TableName table = reading.mentions.writes(reading.sources.relationName());
            reading.mentions.locked().add(table);
        } while (in.accept(","));
        in.skipAll(LOCK_WORDS);
        reading.mentions.clauses().add(Mentions.Clause.ROW_LOCK);
        return Statement.Control.LOCK;
    }

    private Statement constraints() {
        do {
            Optional.ofNullable(in.tableName().schema()).ifPresent(reading.mentions.schemas()::add);
        } while (in.accept(","));
        if (in.accept("DEFERRED")) {
            return Statement.Control.DEFER_CONSTRAINTS;
        }
        in.expect("IMMEDIATE");
        return Statement.Control.CHECK_CONSTRAINTS;
    }
}
