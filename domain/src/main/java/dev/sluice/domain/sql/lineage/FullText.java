package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lex.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** SQLite searches every column of a full-text table, whichever one the statement names, and can quote any of them. */
final class FullText {
    private static final Set<String> BEFORE_TABLES = Words.of("FROM JOIN UPDATE TABLE");

    private final Secrets secrets;
    /** The names that the statement may use as a column or give arguments to. */
    private final Set<String> operands = new HashSet<>();

    FullText(Secrets secrets, Tokens tokens) {
        this.secrets = secrets;
        for (int at = 0; secrets.dialect.is(Engine.SQLITE) && at < tokens.size(); at++) {
            Token before = tokens.get(at - 1);
            Token next = tokens.get(at + 1);
            boolean table = before.is("INTO")
                    || (before.in(BEFORE_TABLES)
                            && !next.is("(")
                            && !tokens.get(at - 2).is("DISTINCT"));
            if (tokens.isName(at) && !table && !next.is(".")) {
                operands.add(tokens.get(at).text().toLowerCase(Locale.ROOT));
            }
        }
    }

    /** A search uses MATCH, arguments to the table, or the hidden column that has the table's name. */
    void check(TableName table, List<Output> columns, List<Output> hidden) {
        if (operands.contains("match") || operands.contains(table.name().toLowerCase(Locale.ROOT))) {
            secrets.dependsOnShape();
            if (hidden.stream().anyMatch(column -> column.name().equalsIgnoreCase(table.name()))) {
                secrets.useAll(columns, "in a full-text search (LIKE on another column is fine)");
            }
        }
    }
}
