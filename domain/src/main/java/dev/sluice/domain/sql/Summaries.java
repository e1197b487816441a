package dev.sluice.domain.sql;

import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Term;
import java.util.Optional;
import java.util.Set;

/** Recognises a query that sums many rows up in few. A wrong guess costs only time. */
final class Summaries {
    private static final Set<String> AGGREGATES = Set.of("count", "sum", "avg", "min", "max");
    private static final int MOST_DIGITS = 9;

    private Summaries() {}

    /** The query, with a LIMIT of its own or a new one, so that it gives so many rows at most. */
    static Optional<SqlText> within(int rows, Parsed parsed, SqlText text) {
        if (!(parsed.statement() instanceof Statement.Data(Query query))
                || !query.terms().stream().allMatch(term -> sumsUp(term, parsed))) {
            return Optional.empty();
        }
        if (query.limits().isEmpty()) {
            return Optional.of(new SqlText(text.sql() + " LIMIT " + rows, text.marks(), text.params()));
        }
        Tokens tokens = parsed.tokens();
        int last = tokens.size() - 1;
        String count = tokens.source(last, last + 1);
        boolean bounded = tokens.get(last - 1).is("LIMIT")
                && tokens.get(last).is(Token.Kind.NUMBER)
                && count.length() <= MOST_DIGITS
                && count.chars().allMatch(Character::isDigit)
                && Integer.parseInt(count) <= rows;
        return bounded ? Optional.of(text) : Optional.empty();
    }

    private static boolean sumsUp(Term term, Parsed parsed) {
        return term instanceof Term.Select select
                && (!select.groups().isEmpty() || select.items().stream().anyMatch(item -> aggregates(item, parsed)));
    }

    private static boolean aggregates(Item item, Parsed parsed) {
        return switch (item) {
            case Item.Called called -> aggregates(called.span(), parsed);
            case Item.Computed computed -> aggregates(computed.span(), parsed);
            case Item.Star _, Item.Plain _, Item.Prefix _, Item.Scalar _, Item.Expanded _ -> false;
        };
    }

    private static boolean aggregates(Reach.Span span, Parsed parsed) {
        Tokens tokens = parsed.tokens();
        return parsed.mentions().calls().stream()
                .anyMatch(call -> AGGREGATES.contains(call.name())
                        && call.open() >= span.from()
                        && call.open() < span.to()
                        && !tokens.get(tokens.after(call.open())).is("OVER"));
    }
}
