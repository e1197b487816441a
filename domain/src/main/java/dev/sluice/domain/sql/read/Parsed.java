package dev.sluice.domain.sql.read;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;

/** A statement that has been read to its end. */
public record Parsed(Tokens tokens, Statement statement, Mentions mentions) {
    /**
     * Reads one statement.
     *
     * @throws Refusal if it is of a kind that is always refused, or cannot be read
     */
    public static Parsed read(Tokens tokens) {
        StatementReading reading = new StatementReading(tokens);
        Statement statement = new MaintenanceReader(reading)
                .read()
                .or(new ControlReader(reading)::read)
                .or(new PrivilegeReader(reading)::read)
                .orElseGet(new StatementReader(reading)::statement);
        if (!tokens.ended()) {
            throw tokens.unexpected("the end of the statement");
        }
        return new Parsed(tokens, statement, reading.mentions);
    }
}
