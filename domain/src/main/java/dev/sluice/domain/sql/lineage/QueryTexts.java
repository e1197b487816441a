package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The uses of other sessions' SQL that reports on activity need, and that cannot spell out a literal in it. */
final class QueryTexts {
    static final String ADVICE = "You can select it or left(…, n) of it, group by all of it, or compare it with a"
            + " constant pattern of whole SQL keywords and table names of four letters or more.";

    private static final Set<String> FOLD_CASE = Words.of("LOWER UPPER TRIM LTRIM BTRIM");
    private static final Set<String> MATCH = Words.of("LIKE ILIKE REGEXP RLIKE");
    private static final Set<String> SIGNS = Words.of("= < > ! ~ *");
    private static final Set<String> COMPARE = Words.of("= <> != ~ ~* !~ !~* ~~ ~~* !~~ !~~*");
    private static final Set<String> BEFORE_CONDITION = Words.of("( , WHERE HAVING ON AND OR WHEN THEN ELSE SELECT");
    private static final Set<String> AFTER_CONDITION =
            Words.of(") , AND OR THEN WHEN ELSE END AS FROM WHERE GROUP ORDER LIMIT JOIN LEFT INNER UNION");

    private final AnalysisContext context;
    private final Conditions conditions;
    private final Tokens tokens;
    private boolean cut;

    QueryTexts(AnalysisContext context, Conditions conditions) {
        this.context = context;
        this.conditions = conditions;
        this.tokens = conditions.tokens();
    }

    /** The words of the patterns in a statement about activity, since a table's name is as harmless as a keyword. */
    static List<TableName> wanted(Parsed parsed, Conditions conditions) {
        Tokens tokens = parsed.tokens();
        List<TableName> names = new ArrayList<>();
        if (parsed.mentions().tables().stream()
                .anyMatch(table -> tokens.dialect().closedCatalogs().covers(table.name()))) {
            for (int at = 0; at < tokens.size(); at++) {
                String pattern = conditions.text(at);
                if (pattern != null
                        && (tokens.get(at - 1).in(MATCH) || tokens.get(at - 1).in(SIGNS))) {
                    QueryPatterns.namesIn(pattern).forEach(name -> names.add(TableName.of(name)));
                }
            }
        }
        return names;
    }

    /** Notes that the start of a text has been taken, which could be compared with a guess that is as long. */
    void noteCut() {
        cut = true;
    }

    /** Whether the text in this column is only compared with a harmless pattern, as in {@code query ILIKE 'select%'}. */
    boolean isOnlyMatched(Expr.Ref column) {
        int from = column.at();
        int to = tokens.afterPath(from);
        while (tokens.get(from - 1).is("(")
                && tokens.get(to).is(")")
                && tokens.get(from - 2).in(FOLD_CASE)) {
            from -= 2;
            to++;
        }
        int sign = tokens.get(to).is("NOT") ? to + 1 : to;
        int constant = sign;
        StringBuilder operator = new StringBuilder();
        while (tokens.get(constant).in(SIGNS)) {
            operator.append(tokens.get(constant++).key());
        }
        boolean worded = constant == sign && tokens.get(sign).in(MATCH);
        constant += worded ? 1 : 0;
        String pattern = conditions.text(constant);
        Token next = tokens.get(conditions.afterText(constant));
        return column.at() >= 0
                && (worded || COMPARE.contains(operator.toString()))
                && pattern != null
                && (next.is(Token.Kind.END) || next.in(AFTER_CONDITION))
                && startsCondition(from)
                && QueryPatterns.namesIn(pattern).stream().allMatch(this::isTable)
                && QueryPatterns.hasOnlyWholeWords(pattern);
    }

    private boolean isTable(String name) {
        return !context.facts().resolve(TableName.of(name)).isEmpty();
    }

    // In x BETWEEN 'a' AND query = '', MySQL compares x with the text.
    private boolean startsCondition(int from) {
        int before = tokens.get(from - 1).is("NOT") ? from - 2 : from - 1;
        if (tokens.get(before).is("AND")) {
            int at = before - 1;
            while (at > 0
                    && !tokens.get(at).in(BEFORE_CONDITION)
                    && !tokens.get(at).is("BETWEEN")) {
                if (tokens.get(at).is("END") && has("BETWEEN")) {
                    return false;
                }
                at = Math.min(at, tokens.partner(at)) - 1;
            }
            return !tokens.get(at).is("BETWEEN") && !(tokens.get(at).is("AND") && nestsBetweens(at));
        }
        return tokens.get(before).in(BEFORE_CONDITION);
    }

    /** Whether two BETWEENs are open before this AND, as in {@code a BETWEEN b BETWEEN c AND d AND query}. */
    private boolean nestsBetweens(int and) {
        int open = 0;
        for (int at = 0; at <= and; at++) {
            open += tokens.get(at).is("BETWEEN") ? 1 : tokens.get(at).is("AND") && open > 0 ? -1 : 0;
        }
        return open > 0;
    }

    /** Whether a text that this SELECT reads is whole, and was not put in one column with a guess. Ask before its list. */
    boolean readsWhole(Term.Select select) {
        boolean direct = select.from().stream()
                .noneMatch(source -> source instanceof Source.Derived
                        || source instanceof Source.CteUse
                        || source instanceof Source.Group);
        return direct || !(cut || has("UNION"));
    }

    /** Whether a key of GROUP BY is a whole text, by its name or position. */
    boolean isWholeText(Query.Key key, Term.Select select, Scope scope) {
        List<Expr.Ref> columns = key.expr().columns();
        if (columns.isEmpty() && key.single() && key.positions().size() == 1) {
            int index = key.positions().getFirst() - 1;
            return index >= 0
                    && index < select.items().size()
                    && select.items().stream().limit(index).allMatch(QueryTexts::isOneColumn)
                    && isWholeText(select.items().get(index), select, scope);
        }
        return columns.size() == 1
                && tokens.afterPath(key.expr().span().from())
                        == key.expr().span().to()
                && isWholeText(columns.getFirst(), select, scope);
    }

    /** The outputs of a SELECT DISTINCT, less the whole texts. */
    List<ResultColumn> besidesWholeTexts(List<ResultColumn> outputs, Term.Select select, Scope scope) {
        if (!select.items().stream().allMatch(QueryTexts::isOneColumn)
                || outputs.stream().allMatch(output -> output.origin() == null)) {
            return outputs;
        }
        return IntStream.range(0, outputs.size())
                .filter(i -> !isWholeText(select.items().get(i), select, scope))
                .mapToObj(outputs::get)
                .toList();
    }

    private boolean isWholeText(Item item, Term.Select select, Scope scope) {
        return item instanceof Item.Plain plain && isWholeText(plain.column(), select, scope);
    }

    // GROUP BY takes a name for a column of FROM first. DISTINCT ON takes it for an output first, which may be cut.
    private boolean isWholeText(Expr.Ref column, Term.Select select, Scope scope) {
        ResultColumn read = scope.only(column);
        Origin origin = read == null ? null : read.origin();
        return origin != null
                && origin.queryText()
                && !(has("DISTINCT") && has("ON") && select.items().stream().anyMatch(item -> shadows(item, column)));
    }

    private static boolean shadows(Item item, Expr.Ref column) {
        String alias = switch (item) {
            case Item.Plain plain -> plain.alias();
            case Item.Prefix prefix -> prefix.alias();
            case Item.Scalar scalar -> scalar.alias() == null ? column.name() : scalar.alias();
            default -> null;
        };
        return column.table() == null && alias != null && alias.equalsIgnoreCase(column.name());
    }

    private static boolean isOneColumn(Item item) {
        return !(item instanceof Item.Star || item instanceof Item.Expanded);
    }

    private boolean has(String keyword) {
        context.work().spend(tokens.size());
        return IntStream.range(0, tokens.size()).anyMatch(at -> tokens.get(at).is(keyword));
    }
}
