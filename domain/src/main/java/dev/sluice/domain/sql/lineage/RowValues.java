package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Quirk;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows PostgreSQL's composite columns and the rows that functions give. One with a masked field can be selected, spread
 * into columns or asked for another field. Its text would show every field, with no name to mask it by.
 */
final class RowValues {
    private final Secrets secrets;
    private final Parsed parsed;
    private final Tokens tokens;

    /** Where the rows are whose fields are followed: a column's first token, or the bracket of a call. */
    private final Set<Integer> followed = new HashSet<>();

    RowValues(Secrets secrets, Parsed parsed) {
        this.secrets = secrets;
        this.parsed = parsed;
        this.tokens = parsed.tokens();
        if (secrets.dialect.has(Quirk.ROW_VALUES) && RowConversions.possibleIn(parsed)) {
            secrets.openRows();
        }
    }

    /** Every name that may be a function's, as in {@code f(x)}, {@code t.f} or {@code (x).f}. */
    static List<TableName> wanted(Parsed parsed) {
        Tokens tokens = parsed.tokens();
        List<TableName> names = new ArrayList<>();
        for (int at = 0; tokens.dialect().has(Quirk.ROW_VALUES) && at < tokens.size(); at++) {
            if (tokens.get(at).isName()
                    && (tokens.get(at + 1).is("(") || tokens.get(at - 1).is("."))) {
                names.add(TableFunctions.factsName(tokens.get(at).text()));
            }
        }
        return names;
    }

    /** Null unless some function of this name gives a masked column or field. */
    static @Nullable Origin resultOf(String function, Secrets secrets) {
        List<Output> fields = new ArrayList<>();
        for (Output column : secrets.resultColumns(function)) {
            Origin origin = column.origin();
            fields.addAll(origin != null && column.name().isEmpty() ? origin.fields() : List.of(column));
        }
        return Origin.ofRow(fields);
    }

    /** Whether this is the dot of {@code (x).f} or {@code x[1].f}. */
    static boolean isField(Tokens tokens, int at) {
        return tokens.get(at).is(".")
                && (tokens.get(at - 1).is(")") || tokens.get(at - 1).is("]"));
    }

    /** The origin of a call that is a whole entry of a select list. */
    @Nullable
    Origin selected(int open) {
        if (!secrets.knowsRows()) {
            return null;
        }
        followed.add(open);
        return resultOf(tokens.get(open - 1).text(), secrets);
    }

    /** The fields of the column in {@code (column).*}. Those of a call are among {@link TableFunctions#expanded}. */
    List<Output> spread(Expr expr, int from, Scope scope) {
        if (from >= 0 && tokens.get(endOfName(from)).is("(")) {
            followed.add(endOfName(from));
            return List.of();
        }
        return fieldsOfColumnAt(from, expr, scope);
    }

    /** Notes that a call is in FROM, and returns the fields of the column in {@code unnest(column)}. */
    List<Output> inFrom(Source.Function function, Scope scope) {
        int open = function.open();
        if (!secrets.knowsRows()) {
            return List.of();
        }
        followed.add(open);
        if (tokens.get(open - 1).is("FROM")) {
            for (int at = open + 1; at < tokens.partner(open); at = tokens.after(at)) {
                followed.add(tokens.get(at).is("(") ? at : open);
            }
            return List.of();
        }
        return function.name().equals("unnest") && endOfName(open + 1) == tokens.partner(open)
                ? fieldsOfColumnAt(open + 1, function.call(), scope)
                : List.of();
    }

    private List<Output> fieldsOfColumnAt(int at, Expr expr, Scope scope) {
        for (Expr.Ref column : expr.columns()) {
            Origin origin = column.at() == at ? scope.resolve(column, true) : null;
            if (origin != null && origin.isRow()) {
                followed.add(at);
                return origin.fields();
            }
        }
        return List.of();
    }

    /** Whether this use of a row is followed, or takes from it only a field that hides nothing. */
    boolean leavesNothingMasked(Expr.Ref column, Origin row) {
        return column.at() >= 0
                && (followed.contains(column.at()) || takesClearField(column.at(), endOfName(column.at()), row));
    }

    /** To be called last: any call that was not followed is part of an expression. */
    void refuseOtherCalls() {
        if (!secrets.knowsRows() || parsed.statement() instanceof Statement.Script) {
            return;
        }
        for (Mentions.Call call : parsed.mentions().calls()) {
            int open = call.open();
            Origin row = open < 0 || followed.contains(open)
                    ? null
                    : resultOf(tokens.get(open - 1).text(), secrets);
            int from = open - (call.schema() == null ? 1 : 3);
            if (row != null
                    && !takesClearField(from, tokens.after(open), row)
                    && !isNullTest(from, tokens.after(open))) {
                throw row.refusal(Flow.COMPUTED);
            }
        }
        boolean field = false;
        for (int at = 0; at < tokens.size(); at++) {
            field = tokens.get(at).is(".")
                    ? field || isField(tokens, at)
                    : field && tokens.get(at - 1).is(".");
            Origin row =
                    field && tokens.get(at).isName() ? resultOf(tokens.get(at).text(), secrets) : null;
            if (row != null) {
                throw row.refusal("fetched as a field (call the function with brackets)");
            }
        }
    }

    private boolean isNullTest(int from, int to) {
        Token before = tokens.get(from - 1);
        return (before.isName() || before.is("(") || before.is(","))
                && tokens.get(to).is("IS")
                && tokens.get(tokens.get(to + 1).is("NOT") ? to + 2 : to + 1).is("NULL");
    }

    // A call's own brackets cannot be followed by a dot or a subscript, so these only group.
    private boolean takesClearField(int start, int end, Origin row) {
        int from = start;
        int to = end;
        for (Origin left = row; left.isRow(); ) {
            secrets.spend(left.fields().size());
            if (tokens.get(to).is("[")) {
                to = tokens.after(to);
            } else if (tokens.get(to).is(")")
                    && tokens.partner(to) == from - 1
                    && (tokens.get(to + 1).is(".") || tokens.get(to + 1).is("["))) {
                from--;
                to++;
            } else if (tokens.get(to).is(".") && tokens.get(to + 1).isName()) {
                String name = tokens.get(to + 1).text();
                List<Output> named = left.fields().stream()
                        .filter(field -> field.name().equals(name))
                        .toList();
                Origin inner = null;
                for (Output field : named) {
                    inner = Origin.either(inner, field.origin());
                }
                if (inner == null) {
                    return !named.isEmpty();
                }
                left = inner;
                to += 2;
            } else {
                return false;
            }
        }
        return false;
    }

    private int endOfName(int start) {
        int at = start + 1;
        while (tokens.get(at).is(".") && tokens.get(at + 1).isName()) {
            at += 2;
        }
        return at;
    }
}
