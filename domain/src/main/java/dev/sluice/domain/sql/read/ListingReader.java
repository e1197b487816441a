package dev.sluice.domain.sql.read;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads SHOW and DESCRIBE. */
final class ListingReader {
    private static final Set<String> OPTIONS = Words.of("FULL EXTENDED GLOBAL SESSION LOCAL");
    private static final Set<String> OF_A_TABLE = Words.of("COLUMNS FIELDS INDEX INDEXES KEYS");
    private static final Set<String> FROM = Words.of("FROM IN");
    /** These print rows of the binary log, locked records or another session's statement. */
    private static final Set<String> SHOW_DATA = Words.of("BINLOG RELAYLOG ENGINE EXPLAIN ANALYZE PARSE_TREE");

    private final StatementReading reading;
    private final Tokens in;

    ListingReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    Statement describe() {
        reading.mentions.reads(in.tableName());
        if (!in.ended()) {
            in.take();
        }
        return new Statement.Listing(TableName.of("show_columns"), Expr.EMPTY);
    }

    Statement show() {
        if (!reading.dialect.has(Quirk.LISTS_OBJECTS)) {
            return rest(null);
        }
        in.skipAll(OPTIONS);
        if (in.accept("ENGINE", "INNODB", "STATUS") || in.accept("ENGINE", "INNODB", "MUTEX")) {
            return new Statement.Listing(null, Expr.EMPTY);
        }
        Token subject = in.take();
        if (subject.in(SHOW_DATA) && !(subject.is("BINLOG") && in.at("STATUS"))) {
            throw Forbidden.UNMASKED.refusal("SHOW " + subject.key());
        }
        if (subject.is("CREATE")) {
            definition();
        } else if (subject.in(OF_A_TABLE) && in.acceptAny(FROM)) {
            TableName table = in.tableName();
            reading.mentions.reads(in.acceptAny(FROM) ? new TableName(in.name(), table.name()) : table);
        } else {
            if (in.at("STATUS") || in.at("TABLES")) {
                in.take();
            }
            if (in.acceptAny(FROM)) {
                reading.mentions.schemas().add(in.name());
            }
        }
        return rest(
                switch (subject.key()) {
                    case "FIELDS" -> TableName.of("show_columns");
                    case "PROCESSLIST", "GRANTS", "PROFILES", "COLUMNS", "CREATE" ->
                        TableName.of("show_" + subject.key().toLowerCase(Locale.ROOT));
                    default -> null;
                });
    }

    private void definition() {
        String kind = in.take().key();
        switch (kind) {
            case "TABLE", "VIEW", "SEQUENCE" -> reading.mentions.reads(in.tableName());
            case "DATABASE", "SCHEMA" -> {
                in.accept("IF", "NOT", "EXISTS");
                reading.mentions.schemas().add(in.name());
            }
            case "FUNCTION", "PROCEDURE", "TRIGGER", "EVENT" ->
                Optional.ofNullable(in.tableName().schema()).ifPresent(reading.mentions.schemas()::add);
            default -> throw Forbidden.of("SHOW CREATE", kind);
        }
    }

    private Statement rest(@Nullable TableName view) {
        Expr rest = reading.expressions.readUntil(in.size());
        // Its words are settings and headings, not columns of any table.
        return new Statement.Listing(view, new Expr(List.of(), rest.subqueries()));
    }
}
