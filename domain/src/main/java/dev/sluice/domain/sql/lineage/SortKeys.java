package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Term;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Refuses to sort or group by a masked column, which a key can name by position or by an output's name too. */
final class SortKeys {
    private static final String SORTED = "sorted, grouped or compared";
    private static final Set<String> BEFORE_WINDOWS = Words.of("OVER GROUP AS MEDIAN");
    private static final Set<String> START_QUERIES = Words.of("( SELECT WITH VALUES");
    private static final Set<String> BEFORE_POSITIONS = Words.of("( + -");

    private final LineageWalker walker;
    private final AnalysisContext context;
    /** MariaDB resolves a window's keys as it does those of ORDER BY. */
    final boolean windowsSeeOutputs;

    private final boolean windowsUsePositions;
    private final boolean hasWindows;

    /** A rollup's totals have no key, and on MySQL still have the other columns of some row. */
    private final boolean keysCount;

    SortKeys(LineageWalker walker, Tokens tokens, boolean presenceShows) {
        this.keysCount = !presenceShows && !has(tokens, "ROLLUP");
        this.walker = walker;
        this.context = walker.context;
        this.hasWindows = has(tokens, "OVER");
        boolean windows = hasWindows && context.has(Quirk.WINDOWS_SEE_OUTPUTS);
        boolean positions = false;
        for (int at = 0; context.has(Quirk.WINDOWS_SEE_OUTPUTS) && at < tokens.size(); at++) {

            positions |= tokens.get(at).in(BEFORE_WINDOWS) && hasNumericKey(tokens, at + 1);
        }
        this.windowsSeeOutputs = windows;
        this.windowsUsePositions = windows && positions;
    }

    private static boolean has(Tokens tokens, String word) {
        return IntStream.range(0, tokens.size()).anyMatch(at -> tokens.get(at).is(word));
    }

    private static boolean hasNumericKey(Tokens tokens, int open) {
        boolean median = tokens.get(open - 1).is("MEDIAN");
        if (!tokens.get(open).is("(") || (!median && tokens.get(open + 1).in(START_QUERIES))) {
            return false;
        }
        for (int at = open + 1; at < tokens.partner(open); at = tokens.after(at)) {
            if (median || tokens.get(at - 1).is("BY") || tokens.get(at - 1).is(",")) {
                int key = at;
                while (tokens.get(key).in(BEFORE_POSITIONS)) {
                    key++;
                }
                if (tokens.get(key).is(Token.Kind.NUMBER) || tokens.get(key).is(Token.Kind.PLACEHOLDER)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** DISTINCT, GROUP BY, DISTINCT ON and the windows of one SELECT. Other sessions' SQL can be grouped if it is whole. */
    void group(Term.Select select, List<Query.Key> order, LineageWalker.Result result, boolean wholeTexts) {
        List<Query.Key> keys = select.groups();
        List<ResultColumn> compared = select.distinct() ? result.outputs() : List.of();
        if (keysCount && context.facts().knowsKeys() && (select.distinct() || !keys.isEmpty())) {
            KeyedRows rows = new KeyedRows(context, select, result.outputs(), order);
            keys = rows.decidingGroups(hasWindows);
            compared = select.distinct() ? rows.decidingOutputs() : compared;
        }
        if (wholeTexts) {
            QueryTexts texts = walker.queryTexts;
            keys = keys.stream()
                    .filter(key -> !texts.isWholeText(key, select, result.scope()))
                    .toList();
            compared = compared.isEmpty()
                    ? compared
                    : texts.besidesWholeTexts(result.outputs(), select, result.scope()).stream()
                            .filter(compared::contains)
                            .toList();
        }
        String unless = context.has(Quirk.GROUPS_WITHOUT_HASHING)
                ? ", unless its table's key comes before it there"
                : ", unless its table's key is there too, and ORDER BY has the key of each table that is";
        for (Query.Key key : keys) {
            if (!groupsPseudonym(key, result)) {
                key(key, result, SORTED + unless);
            }
        }
        context.refuseMasked(
                compared.stream().filter(column -> !column.isPseudonym()).toList(), "compared by DISTINCT" + unless);
        if (windowsUsePositions) {
            context.refuseMasked(result.outputs(), "selected beside a window that sorts by position");
        }
    }

    private boolean groupsPseudonym(Query.Key key, LineageWalker.Result result) {
        if (key.form() != Query.Key.Form.BARE) {
            return false;
        }
        if (key.positions().isEmpty()) {
            return key.expr().columns().stream().anyMatch(column -> walker.mayGroup(column, result.scope()));
        }
        int position = key.positions().getFirst();
        return position > 0
                && position <= ResultColumn.placedCount(result.outputs())
                && result.outputs().get(position - 1).isPseudonym();
    }

    void order(Query query, LineageWalker.Result result, List<LineageWalker.Result> branches) {
        boolean combined = branches.size() > 1 || query.terms().getFirst() instanceof Term.Nested;
        for (Query.Key key : query.order()) {
            String name = key.name();
            context.work().spend(result.outputs().size() * branches.size());
            if (combined
                    && !(key.single()
                            && (name == null ? !key.positions().isEmpty() : followsNames(key, result, branches)))) {
                context.refuseMasked(
                        result.outputs(), "in a set operation that is sorted by anything but a plain position or name");
            }
            // A bare name means the output column first, so it is no whole row even if a table has that name.
            if (name != null && context.has(Quirk.ROW_VALUES) && isOutput(name, result)) {
                Scope outputs = new Scope(context, null);
                outputs.add("", result.outputs());
                walker.use(key.expr(), outputs, SORTED);
            } else {
                key(key, result, SORTED);
            }
        }
    }

    // SQLite looks for the key in each branch, where a clear column may stand above a masked one.
    private boolean followsNames(Query.Key key, LineageWalker.Result result, List<LineageWalker.Result> branches) {
        if (!context.has(Quirk.ORDER_BY_MATCHES_BRANCHES)) {
            return true;
        }
        List<Boolean> masked = masked(result);
        branches.forEach(branch -> walker.use(key.expr(), branch.scope(), SORTED));
        return branches.stream().allMatch(branch -> masked(branch).equals(masked));
    }

    private static List<Boolean> masked(LineageWalker.Result result) {
        return result.outputs().stream().map(output -> output.origin() != null).toList();
    }

    private static boolean isOutput(String name, LineageWalker.Result result) {
        return result.outputs().stream()
                .anyMatch(output -> output.name().equals(name) && !output.isUnknown() && !output.hasDoubtfulName());
    }

    private void key(Query.Key key, LineageWalker.Result result, String use) {
        walker.use(key.expr(), result.scope(), use);
        List<ResultColumn> outputs = result.outputs();
        for (int position : key.positions()) {
            int placed = ResultColumn.placedCount(outputs);
            context.work().spend(placed);
            if (position == Query.Key.ANY_POSITION) {
                context.refuseMasked(outputs, use);
            } else if (position > 0) {
                context.refuseMasked(
                        position <= placed
                                ? outputs.subList(position - 1, position)
                                : outputs.subList(placed, outputs.size()),
                        use);
            }
        }
    }
}
