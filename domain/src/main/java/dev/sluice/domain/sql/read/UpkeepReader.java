package dev.sluice.domain.sql.read;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Mentions;
import java.util.List;
import java.util.Set;

/** Reads the DDL that leaves a table's shape alone: COMMENT, REFRESH, REINDEX and ANALYZE. */
final class UpkeepReader {
    private static final Set<String> ANALYZE_OPTIONS = Words.of("VERBOSE LOCAL NO_WRITE_TO_BINLOG TABLE TABLES");

    private final StatementReading reading;
    private final Tokens in;
    private final Mentions mentions;
    private final DefinitionParts parts;

    UpkeepReader(StatementReading reading, DefinitionParts parts) {
        this.reading = reading;
        this.in = reading.in;
        this.mentions = reading.mentions;
        this.parts = parts;
    }

    void comment() {
        in.expect("ON");
        in.accept("MATERIALIZED");
        String kind = in.take().key();
        switch (kind) {
            case "TABLE", "VIEW", "INDEX" -> mentions.writes(in.tableName());
            case "COLUMN" -> {
                List<String> path = in.path();
                if (path.size() < 2) {
                    throw in.unexpected("table.column");
                }
                mentions.writes(
                        new TableName(path.size() > 2 ? path.get(path.size() - 3) : null, path.get(path.size() - 2)));
            }
            case "CONSTRAINT", "TRIGGER" -> {
                in.path();
                if (in.accept("ON")) {
                    mentions.writes(in.tableName());
                }
            }
            case "SCHEMA" -> parts.schema("COMMENT ON");
            case "SEQUENCE", "TYPE", "DOMAIN", "FUNCTION", "PROCEDURE", "COLLATION" -> parts.objects();
            default -> throw Forbidden.of("COMMENT ON", kind);
        }
        in.expect("IS");
        in.take();
    }

    void refresh() {
        in.accept("VIEW");
        in.accept("TABLE");
        in.accept("CONCURRENTLY");
        mentions.writes(in.tableName());
        parts.options();
    }

    void reindex() {
        if (in.at("(")) {
            parts.concurrentlyAmongOptions();
            in.skip();
        }
        if (reading.dialect.has(Quirk.REINDEX_NAMES_KIND) && !in.accept("TABLE") && !in.accept("INDEX")) {
            throw Forbidden.ADMINISTRATION.refusal("Reindexing more than one table");
        }
        parts.concurrently();
        if (!in.ended()) {
            parts.tableList();
        }
    }

    void analyze() {
        if (in.at("(")) {
            in.skip();
        }
        in.skipAll(ANALYZE_OPTIONS);
        if (!in.ended()) {
            parts.tableList();
        }
        parts.options();
    }
}
