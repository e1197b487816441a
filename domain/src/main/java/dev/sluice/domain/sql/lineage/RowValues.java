package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows PostgreSQL's composite columns and the rows that functions give. One with a masked field can be selected, also as
 * JSON, spread into columns or asked for another field. Its text would show every field, with no name to mask it by.
 */
final class RowValues {
    private final AnalysisContext context;
    private final Parsed parsed;
    private final Tokens tokens;
    private final RowPaths paths;
    private final int firstBetween;

    /** Where the rows are whose fields are followed: a column's first token, or the bracket of a call. */
    private final Set<Integer> followed = new HashSet<>();

    RowValues(AnalysisContext context, Parsed parsed) {
        this.context = context;
        this.parsed = parsed;
        this.tokens = parsed.tokens();
        this.paths = new RowPaths(context, tokens);
        this.firstBetween = IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).is("BETWEEN"))
                .findFirst()
                .orElse(tokens.size());
    }

    /** Every name that may be a function's, as in {@code f(x)}, {@code t.f} or {@code (x).f}. */
    static List<TableName> wanted(Parsed parsed) {
        Tokens tokens = parsed.tokens();
        if (!tokens.dialect().has(Quirk.ROW_VALUES)) {
            return List.of();
        }
        Stream<Token> calls = parsed.mentions().calls().stream()
                .filter(call -> call.open() > 0)
                .map(call -> tokens.get(call.open() - 1))
                .filter(name -> !name.in(tokens.dialect().functions().grammar()));
        Stream<Token> fields = IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).isName() && tokens.get(at - 1).is("."))
                .mapToObj(tokens::get);
        return Stream.concat(calls, fields)
                .map(name -> TableFunctions.factsName(name.text()))
                .toList();
    }

    /** Null unless some function of this name gives a masked column or field. */
    static @Nullable Origin resultOf(String function, AnalysisContext context) {
        List<ResultColumn> fields = new ArrayList<>();
        for (ResultColumn column : context.origins().resultColumns(function)) {
            Origin origin = column.origin();
            fields.addAll(origin != null && column.name().isEmpty() ? origin.fields() : List.of(column));
        }
        // A single OUT parameter is given as it is, in no row.
        Origin only = fields.size() == 1 ? fields.getFirst().origin() : null;
        return only != null && !only.isRow() ? only : Origin.ofRow(fields);
    }

    /** Whether this is the dot of {@code (x).f} or {@code x[1].f}. */
    private static boolean isField(Tokens tokens, int at) {
        return tokens.get(at).is(".")
                && (tokens.get(at - 1).is(")") || tokens.get(at - 1).is("]"));
    }

    /** The column that a whole entry of a select list gives: one with no name and no origin, unless it has a masked field. */
    ResultColumn selected(Expr expr, Reach.Span span, Scope scope) {
        if (!context.knowsRows()) {
            return ResultColumn.clear(null);
        }
        Map<Integer, RowPaths.Path> inside = new LinkedHashMap<>();
        for (Expr.Ref column : expr.columns()) {
            Origin row = column.use() == Expr.Use.VALUE ? scope.resolve(column, true) : null;
            if (row != null && row.isRow()) {
                inside.put(column.at(), pathOf(column, row));
            }
        }
        context.work().spend(parsed.mentions().calls().size());
        for (Mentions.Call call : parsed.mentions().calls()) {
            if (call.open() > span.from() && call.open() < span.to()) {
                inside.put(call.open(), pathOf(call));
            }
        }
        followed.removeAll(inside.keySet());
        inside.values().removeIf(path -> path.from() != span.from() || path.to() != span.to() || path.origin() == null);
        followed.addAll(inside.keySet());
        return inside.values().stream()
                .map(path -> new ResultColumn(path.name(), path.origin(), ResultColumn.Kind.ODDLY_NAMED, true))
                .reduce((a, b) -> new ResultColumn(a.name(), context.either(a.origin(), b.origin()), a.kind(), true))
                .orElse(ResultColumn.clear(null));
    }

    /** The columns of a row with a masked field, in {@code (row).*} or in FROM. */
    List<ResultColumn> spread(Expr expr, Reach.Span span, Scope scope) {
        Origin row = selected(expr, span, scope).origin();
        return row == null ? List.of() : (row.isRow() ? row : row.inArray()).fields();
    }

    /** Notes that a call is in FROM, and returns the fields of the rows that it passes on, as {@code unnest} does. */
    List<ResultColumn> inFrom(Source.Function function, Scope scope) {
        int open = function.open();
        if (!context.knowsRows()) {
            return List.of();
        }
        if (RowPaths.leadsThrough(function.name())) {
            return spread(function.call(), new Reach.Span(open - 1, tokens.after(open)), scope);
        }
        followed.add(open);
        for (int at = open + 1; tokens.get(open - 1).is("FROM") && at < tokens.partner(open); at = tokens.after(at)) {
            followed.add(tokens.get(at).is("(") ? at : open);
        }
        return List.of();
    }

    /** What is masked in {@code excluded.f}, which calls f if the table has no such column. */
    @Nullable
    Origin calledOn(List<ResultColumn> columns, @Nullable String name) {
        if (name == null || !context.knowsRows()) {
            return null;
        }
        context.work().spend(columns.size());
        return Scope.has(columns, name) ? null : resultOf(name, context);
    }

    /** Whether this use of a row is followed, or takes from it only what hides nothing. */
    boolean leavesNothingMasked(Expr.Ref column, Origin row) {
        return column.at() >= 0 && (followed.contains(column.at()) || left(pathOf(column, row)) == null);
    }

    /** To be called last: any call that was not followed is part of an expression. */
    void refuseOtherCalls() {
        if (!context.knowsRows() || parsed.statement() instanceof Statement.Script) {
            return;
        }
        if (parsed.statement() instanceof Statement.Call) {
            // A procedure's results are columns.
            followed.add(tokens.afterPath(1));
        }
        for (Mentions.Call call : parsed.mentions().calls()) {
            Origin row = call.open() > 0 && !followed.contains(call.open()) ? left(pathOf(call)) : null;
            if (row != null) {
                throw row.refusal(LineageWalker.COMPUTED);
            }
        }
        boolean field = false;
        for (int at = 0; at < tokens.size(); at++) {
            field = tokens.get(at).is(".")
                    ? field || isField(tokens, at)
                    : field && tokens.get(at - 1).is(".");
            Origin row =
                    field && tokens.get(at).isName() ? resultOf(tokens.get(at).text(), context) : null;
            if (row != null) {
                throw row.refusal("fetched as a field (call the function with brackets)");
            }
        }
    }

    /** What is masked in a value, unless it is only tested for NULL. */
    private @Nullable Origin left(RowPaths.Path path) {
        Token before = tokens.get(path.from() - 1);
        int to = path.to();
        boolean tested = (before.isName() || before.is("(") || before.is(","))
                && tokens.get(to).is("IS")
                && tokens.get(tokens.get(to + 1).is("NOT") ? to + 2 : to + 1).is("NULL");
        return path.origin() == null || (tested && !mayEndBetween(path.from() - 1)) ? null : path.origin();
    }

    /** In {@code x BETWEEN y AND row IS NULL}, it is x that the row is compared with. */
    private boolean mayEndBetween(int and) {
        return and > firstBetween && tokens.get(and).is("AND");
    }

    private RowPaths.Path pathOf(Expr.Ref column, Origin row) {
        int to = tokens.afterPath(column.at());
        return paths.longest(
                new RowPaths.Path(column.at(), to, tokens.get(to - 1).text(), row));
    }

    private RowPaths.Path pathOf(Mentions.Call call) {
        String name = tokens.get(call.open() - 1).text();
        int from = call.open() - (call.schema() == null ? 1 : 3);
        return paths.longest(new RowPaths.Path(from, tokens.after(call.open()), name, resultOf(name, context)));
    }
}
