package dev.sluice.domain.sql;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.MigrationForm;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Reach.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * The four statements with which a table is altered where ALTER TABLE can do little:
 *
 * <pre>
 * CREATE TABLE new_users (id integer, password text);
 * INSERT INTO new_users (id, password) SELECT id, password FROM users;
 * DROP TABLE users;
 * ALTER TABLE new_users RENAME TO users
 * </pre>
 *
 * The password ends where it began, so this is no copy of it, unless the new table could test it on the way.
 */
final class TableRebuild {
    private static final Set<String> TEXT_TYPES = Words.of("TEXT VARCHAR CHAR");
    private static final Set<String> HARMLESS = Words.of("NOT NULL UNIQUE PRIMARY KEY DEFAULT ( )");

    private TableRebuild() {}

    /** If the statement is a rebuild's INSERT, what masking is to judge instead: that with NULL for each value that stays put. */
    static Optional<Parsed> judgedAs(List<SqlOperation.Part> batch, int index, Masking masking, CatalogFacts facts) {
        Tokens insert = batch.get(index).parsed().tokens();
        if (!insert.dialect().migrationForms().contains(MigrationForm.TABLE_REBUILDS)
                || index == 0
                || index + 2 >= batch.size()) {
            return Optional.empty();
        }
        Tokens create = batch.get(index - 1).parsed().tokens();
        Tokens drop = batch.get(index + 1).parsed().tokens();
        Tokens rename = batch.get(index + 2).parsed().tokens();
        TableName fresh = TableName.of(create.get(2).text());
        TableName old = TableName.of(drop.get(2).text());
        int select = insert.after(3);
        int from = insert.size() - 2;
        boolean rebuilds = spells(create, 0, "CREATE", "TABLE", fresh.name(), "(")
                && create.after(3) == create.size()
                && spells(insert, 0, "INSERT", "INTO", fresh.name(), "(")
                && spells(insert, select, "SELECT")
                && spells(insert, from, "FROM", old.name())
                && spells(drop, 0, "DROP", "TABLE")
                && drop.size() == 3
                && spells(rename, 0, "ALTER", "TABLE", fresh.name(), "RENAME", "TO", old.name())
                && rename.size() == 6
                && IntStream.range(select + 1, from)
                        .noneMatch(at -> insert.get(at).is("FROM")
                                || insert.get(at).is("SELECT")
                                || insert.get(at).is("DISTINCT")
                                || insert.get(at).is("VALUES")
                                || insert.get(at).is("*"))
                && facts.resolve(fresh).isEmpty();
        List<Span> targets = items(insert, 4, select - 1);
        List<Span> values = items(insert, select + 1, from);
        if (!rebuilds || targets.size() != values.size()) {
            return Optional.empty();
        }
        StringJoiner sql =
                new StringJoiner(", ", insert.source(0, select + 1) + " ", " " + insert.source(from, insert.size()));
        for (int i = 0; i < values.size(); i++) {
            Span value = values.get(i);
            Column column = new Column(insert.get(targets.get(i).from()).text(), Column.Kind.TEXT);
            boolean staysPut = value.to() == value.from() + 1
                    && spells(insert, value.from(), column.name())
                    && isPlainText(create, column.name())
                    && masking.masks(null, column)
                    && masking.masks(fresh, column)
                    && masking.masks(old, column);
            sql.add(staysPut ? "NULL" : insert.source(value.from(), value.to()));
        }
        return Optional.of(
                Parsed.read(Batch.split(sql.toString(), insert.dialect()).getFirst()));
    }

    /** Whether the column is defined as text, and no check, key or generated column names it. */
    private static boolean isPlainText(Tokens create, String column) {
        long mentions = IntStream.range(4, create.size())
                .filter(at -> create.get(at).text().equalsIgnoreCase(column))
                .count();
        return mentions == 1
                && items(create, 4, create.size() - 1).stream()
                        .anyMatch(definition -> spells(create, definition.from(), column)
                                && create.get(definition.from() + 1).in(TEXT_TYPES)
                                && IntStream.range(definition.from() + 2, definition.to())
                                        .mapToObj(create::get)
                                        .allMatch(token -> token.in(HARMLESS) || token.is(Token.Kind.NUMBER)));
    }

    private static boolean spells(Tokens in, int from, String... words) {
        return IntStream.range(0, words.length).allMatch(i -> {
            Token token = in.get(from + i);
            return token.is(words[i]) || (token.isName() && token.text().equals(words[i]));
        });
    }

    /** The parts of a list with commas. */
    private static List<Span> items(Tokens in, int from, int to) {
        List<Span> items = new ArrayList<>();
        int start = from;
        for (int at = from; at <= to; at = in.after(at)) {
            if (at == to || in.get(at).is(",")) {
                items.add(new Span(start, at));
                start = at + 1;
            }
        }
        return items;
    }
}
