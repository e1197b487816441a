package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Reach;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets {@code to_jsonb(u)} be selected. Each column becomes a key, by which the answer masks it. */
record RowsAsJson(AnalysisContext context, Tokens tokens) {
    private static final Set<String> FUNCTIONS = Words.of("to_json to_jsonb row_to_json json_agg jsonb_agg");

    /** Null unless a whole entry of a select list is such a call, on a row whose masked columns would all stay masked. */
    @Nullable
    Origin origin(Expr expr, Reach.Span span, Scope scope) {
        int argument = span.from() + 2;
        boolean starred =
                tokens.get(argument + 1).is(".") && tokens.get(argument + 2).is("*");
        if (!context.has(Quirk.ROW_VALUES)
                || !FUNCTIONS.contains(tokens.get(span.from()).text())
                || !tokens.get(argument - 1).is("(")
                || span.to() != argument + (starred ? 4 : 2)
                || tokens.after(argument - 1) != span.to()
                || expr.columns().size() != 1) {
            return null;
        }
        String table = tokens.get(argument).text();
        List<ResultColumn> columns = scope.star(table);
        if ((!starred && scope.mayHaveColumn(table)) || !columns.stream().allMatch(RowsAsJson::staysMasked)) {
            return null;
        }
        Origin row = Origin.ofRow(columns);
        // As an array with no element that can be shown, nothing can be taken out of it before it is masked.
        return row == null ? null : row.whole().inArray();
    }

    private static boolean staysMasked(ResultColumn column) {
        Origin origin = column.origin();
        return origin == null
                ? !column.isUnknown()
                : origin.leeway().maskedAsKey() && column.name().equals(origin.column());
    }
}
