package dev.sluice.domain.sql.derived;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Step;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** The query of a view, or one that selects a generated column's expression from its table. */
record DefiningQuery(Query query, Tokens tokens, Set<TableName> tables) {
    /** Takes a query or a whole CREATE VIEW. Empty if the guard cannot read it, or the engine has left it blank. */
    static Optional<DefiningQuery> ofView(String sql, Dialect dialect) {
        try {
            return Batch.split(sql, dialect).stream()
                    .findFirst()
                    .map(Parsed::read)
                    .flatMap(DefiningQuery::in);
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
    }

    /** Takes an expression or a whole CREATE TABLE. */
    static Optional<DefiningQuery> ofColumn(TableName table, String column, String sql, Dialect dialect) {
        try {
            return Batch.split(sql, dialect).stream()
                    .findFirst()
                    .flatMap(tokens -> tokens.at("CREATE") ? expressionOf(column, tokens) : Optional.of(sql))
                    .flatMap(expression -> ofView("SELECT (" + expression + ") FROM " + dialect.quote(table), dialect));
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
    }

    private static Optional<DefiningQuery> in(Parsed parsed) {
        Set<TableName> tables = new LinkedHashSet<>(parsed.mentions().tables());
        tables.removeAll(parsed.mentions().written());
        return queryOf(parsed.statement()).map(query -> new DefiningQuery(query, parsed.tokens(), tables));
    }

    private static Optional<Query> queryOf(Statement statement) {
        if (statement instanceof Statement.Definition definition) {
            return definition.steps().stream()
                    .filter(Step.Copy.class::isInstance)
                    .map(step -> ((Step.Copy) step).query())
                    .findFirst();
        }
        return statement instanceof Statement.Data(Query query) ? Optional.of(query) : Optional.empty();
    }

    /** Finds {@code a + 1} in {@code CREATE TABLE t (a int, b int AS (a + 1))}. */
    private static Optional<String> expressionOf(String column, Tokens tokens) {
        int open = 0;
        while (open < tokens.size() && !tokens.get(open).is("(")) {
            open++;
        }
        boolean inColumn = false;
        for (int at = open + 1; at < tokens.partner(open); at = tokens.after(at)) {
            if (at == open + 1 || tokens.get(at - 1).is(",")) {
                inColumn = tokens.get(at).text().equalsIgnoreCase(column);
            } else if (inColumn && tokens.get(at).is("AS")) {
                return Optional.of(tokens.source(at + 1, tokens.after(at + 1)));
            }
        }
        return Optional.empty();
    }
}
