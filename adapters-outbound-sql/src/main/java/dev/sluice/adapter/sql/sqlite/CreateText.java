package dev.sluice.adapter.sql.sqlite;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.dialect.sqlite.SqliteDialect;
import dev.sluice.domain.sql.lex.Lexer;
import dev.sluice.domain.sql.lex.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Picks parts out of a CREATE statement that SQLite has kept. Of one that cannot be read, it finds none. */
final class CreateText {
    /** @param name empty if it has none */
    record NamedCheck(String name, String condition) {}

    /** A column, a constraint or a part of an index's key: the tokens outside its brackets, with those brackets. */
    private record Item(List<Token> tokens) {}

    private static final Set<String> AFTER_KEY_PART = Set.of("COLLATE", "ASC", "DESC");
    private static final Set<String> CONSTRAINTS = Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN");

    /** SQLite keeps a trigger as CREATE TRIGGER and then its bare name, however it was typed. */
    private static final int TRIGGER_NAME = 2;

    private final String sql;
    private final List<Token> outermost = new ArrayList<>();
    private final List<Item> items = new ArrayList<>();

    CreateText(String sql) {
        this.sql = sql;
        try {
            read(new Lexer(sql, SqliteDialect.SQLITE));
        } catch (Refusal unreadable) {
            outermost.clear();
            items.clear();
        }
    }

    private void read(Lexer lexer) {
        int depth = 0;
        boolean listEnded = false;
        for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
            if (token.is(Token.Kind.COMMENT)) {
                continue;
            }
            depth -= token.is(")") ? 1 : 0;
            if (!listEnded && (depth == 0 ? token.is("(") : depth == 1 && token.is(","))) {
                items.add(new Item(new ArrayList<>()));
            } else if (depth == 0) {
                listEnded |= token.is(")");
                outermost.add(token);
            } else if (depth == 1 && !listEnded) {
                items.getLast().tokens().add(token);
            }
            depth += token.is("(") ? 1 : 0;
        }
    }

    List<NamedCheck> checks() {
        List<NamedCheck> checks = new ArrayList<>();
        for (Item item : items) {
            List<Token> tokens = item.tokens();
            for (int at = 0; at + 2 < tokens.size(); at++) {
                if (tokens.get(at).is("CHECK")) {
                    boolean named = at >= 2 && tokens.get(at - 2).is("CONSTRAINT");
                    checks.add(new NamedCheck(
                            named ? tokens.get(at - 1).text() : "", bracketed(tokens.subList(at + 1, at + 3))));
                }
            }
        }
        return checks;
    }

    Optional<String> generation(String column) {
        return after("AS", column).map(this::bracketed);
    }

    Optional<String> collation(String column) {
        return after("COLLATE", column).map(tokens -> tokens.getFirst().text());
    }

    /** What follows a keyword in a column's definition. */
    private Optional<List<Token>> after(String keyword, String column) {
        return items.stream()
                .map(Item::tokens)
                .filter(tokens -> !tokens.getFirst().in(CONSTRAINTS)
                        && tokens.getFirst().text().equalsIgnoreCase(column))
                .flatMap(tokens -> IntStream.range(1, tokens.size())
                        .filter(at -> tokens.get(at).is(keyword))
                        .mapToObj(at -> tokens.subList(at + 1, tokens.size())))
                .findFirst();
    }

    private String bracketed(List<Token> brackets) {
        return sql.substring(brackets.get(0).end(), brackets.get(1).start()).strip();
    }

    Optional<String> keyPart(int position) {
        return items.stream()
                .skip(position)
                .findFirst()
                .map(item -> item.tokens().stream()
                        .takeWhile(token -> !token.in(AFTER_KEY_PART))
                        .toList())
                .filter(tokens -> !tokens.isEmpty())
                .map(tokens -> sql.substring(
                        tokens.getFirst().start(), tokens.getLast().end()));
    }

    /** A partial index's. */
    Optional<String> condition() {
        return outermost.stream()
                .filter(token -> token.is("WHERE"))
                .findFirst()
                .map(where -> sql.substring(where.end()).strip());
    }

    /** A trigger from its timing on. */
    String afterName() {
        return outermost.size() > TRIGGER_NAME
                ? sql.substring(outermost.get(TRIGGER_NAME).end()).strip()
                : sql;
    }
}
