package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** An engine searches every column of a full-text table, whichever one the statement names, and can quote any of them. */
final class FullText {
    private static final Set<String> BEFORE_TABLES = Words.of("FROM JOIN UPDATE TABLE");

    private final AnalysisContext context;
    /** The names that the statement may use as a column or give arguments to. */
    private final Set<String> operands = new HashSet<>();

    FullText(AnalysisContext context, Tokens tokens) {
        this.context = context;
        for (int at = 0; context.has(Quirk.FULL_TEXT_TABLES) && at < tokens.size(); at++) {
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
    void check(TableName table, List<ResultColumn> columns, List<ResultColumn> hidden) {
        boolean searched =
                operands.contains("match") || operands.contains(table.name().toLowerCase(Locale.ROOT));
        if (searched && hidden.stream().anyMatch(column -> column.name().equalsIgnoreCase(table.name()))) {
            context.refuseMasked(columns, "in a full-text search (LIKE on another column is fine)");
        }
    }

    static boolean listsTerms(AnalysisContext context, List<Column> columns) {
        List<String> names =
                columns.stream().map(column -> ResultColumn.key(column.name())).toList();
        return context.dialect().fullTextNames().termColumns().stream()
                .anyMatch(list -> Collections.indexOfSubList(names, list) >= 0);
    }
}
