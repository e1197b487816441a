package dev.sluice.domain.sql.read;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Statement.Definition.Flag;
import dev.sluice.domain.sql.tree.Step;
import java.util.Set;

/** Reads how each action of ALTER TABLE starts: the column or table that it defines, renames or retypes. */
final class AlterReader {
    private static final Set<String> COLUMN_VERBS = Words.of("ADD ALTER DROP MODIFY CHANGE");

    private final StatementReading reading;
    private final Tokens in;
    private final TableBodyReader body;

    AlterReader(StatementReading reading, TableBodyReader body) {
        this.reading = reading;
        this.in = reading.in;
        this.body = body;
    }

    void alter(TableName table) {
        if (!in.accept("NOWAIT") && in.accept("WAIT")) {
            in.accept("+");
            in.take();
        }
        int start = in.position();
        for (int at = start; at < in.size(); at = in.after(at)) {
            if (at == start || in.get(at - 1).is(",") || startsActionWithoutComma(in.get(at))) {
                in.seek(at);
                body.starts.add(at);
                action(table);
            }
        }
        in.seek(start);
        body.options(table);
    }

    private boolean startsActionWithoutComma(Token token) {
        return reading.dialect.has(Quirk.ALTER_WITHOUT_COMMAS)
                && (token.in(COLUMN_VERBS) || token.is("RENAME") || token.is("ACTIVATE"));
    }

    private void action(TableName table) {
        Token verb = in.take();
        if (verb.is("RENAME")) {
            rename(table);
        } else if (verb.is("SET") && in.accept("SCHEMA")) {
            body.defining.set(in.position());
            body.moveTo(table, new TableName(in.name(), table.name()));
        } else if ((verb.is("DROP") || verb.is("TRUNCATE")) && (in.at("PARTITION") || in.at("SYSTEM", "VERSIONING"))) {
            body.flags.add(Flag.DELETES);
        } else if (verb.is("ACTIVATE") && in.accept("NOT", "LOGGED", "INITIALLY", "WITH", "EMPTY")) {
            body.flags.add(Flag.DELETES);
        } else if (verb.in(COLUMN_VERBS) && !startsConstraint()) {
            column(table, verb);
        }
    }

    // Where they are not reserved, KEY and INDEX are ordinary column names.
    private boolean startsConstraint() {
        return in.peek().in(TableBodyReader.CONSTRAINTS)
                && (reading.dialect.has(Quirk.INLINE_INDEXES) || !(in.at("KEY") || in.at("INDEX")));
    }

    private void column(TableName table, Token verb) {
        skipColumnWords();
        if (in.at("(")) {
            body.columnDefinitions(in.position());
        }
        if (!in.isName(in.position())) {
            return;
        }
        int name = in.position();
        String column = in.tableName().name();
        // A generated column that loses its expression keeps what was computed from other columns, so that counts as a
        // use.
        body.defining.set(name, !in.at("DROP", "EXPRESSION") && !in.at("DROP", "GENERATED"));
        if (verb.is("CHANGE")) {
            body.defining.set(in.position());
            if (!in.name().equalsIgnoreCase(column)) {
                body.steps.add(new Step.RenameColumn(table, column));
            }
        }
        if (verb.is("CHANGE")
                || verb.is("MODIFY")
                || (verb.is("ALTER") && (in.accept("TYPE") || in.accept("SET", "DATA", "TYPE")))) {
            body.steps.add(new Step.Retype(
                    table, column, in.peek(1).is(".") ? "" : in.peek().key()));
        }
    }

    private void skipColumnWords() {
        if (!in.accept("COLUMN") && in.get(1).is("TYPE")) {
            in.accept("ATTRIBUTE");
        }
        in.accept("IF", "NOT", "EXISTS");
        in.accept("IF", "EXISTS");
    }

    private void rename(TableName table) {
        int from = in.position();
        if (in.accept("CONSTRAINT")
                || (reading.dialect.has(Quirk.INLINE_INDEXES) && (in.accept("INDEX") || in.accept("KEY")))) {
            in.accept("IF", "EXISTS");
            in.seek(in.position() + 3);
        } else if (in.accept("TO")
                || in.accept("AS")
                || (reading.dialect.has(Quirk.RENAME_MOVES_TABLE) && !in.at("COLUMN"))) {
            in.accept("=");
            body.moveTo(table, in.tableName());
        } else {
            skipColumnWords();
            body.steps.add(new Step.RenameColumn(table, in.name()));
            in.expect("TO");
            in.name();
        }
        body.defining.set(from, in.position());
    }
}
