package dev.sluice.domain.sql.read;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lex.Words;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Statement.Definition.Flag;
import dev.sluice.domain.sql.tree.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads DDL, for the kinds of object that it knows. */
final class DefinitionReader {
    static final Set<String> TEMPORARY = Words.of("TEMP TEMPORARY GLOBAL LOCAL");
    private static final Set<String> MODIFIERS = Words.of(
            "UNIQUE UNLOGGED MATERIALIZED RECURSIVE FULLTEXT SPATIAL VECTOR CONSTRAINT AGGREGATE ONLINE IGNORE");
    private static final Set<String> ROUTINES = Words.of("FUNCTION PROCEDURE TRIGGER EVENT ROUTINE");
    private static final Set<String> TABLES = Words.of("TABLE TABLES");
    private static final Set<String> ANALYZE_OPTIONS = Words.of("VERBOSE LOCAL NO_WRITE_TO_BINLOG TABLE TABLES");

    private final Reading reading;
    private final Tokens in;
    private final Mentions mentions;
    private final List<Step> steps = new ArrayList<>();
    private final List<TableName> emptied = new ArrayList<>();
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final TableBodyReader body;

    DefinitionReader(Reading reading) {
        this.reading = reading;
        this.in = reading.in;
        this.mentions = reading.mentions;
        this.body = new TableBodyReader(reading, steps, flags);
    }

    Statement read(String verb) {
        boolean replaces = in.accept("OR", "REPLACE");
        boolean unique = modifiers();
        if (!verb.equals("DROP")
                && !verb.equals("TRUNCATE")
                && !verb.equals("ANALYZE")
                && !verb.equals("REINDEX")
                && (in.peek().in(ROUTINES) || definesRoutineAs())) {
            in.seek(in.size());
            return new Statement.Script(true);
        }
        switch (verb) {
            case "CREATE" -> create(in.take().key(), replaces, unique);
            case "ALTER" -> alter(in.take().key());
            case "DROP" -> drop(in.take().key());
            case "TRUNCATE" -> truncate();
            case "RENAME" -> rename();
            case "COMMENT" -> comment();
            case "REFRESH" -> refresh();
            case "REINDEX" -> reindex();
            default -> analyze();
        }
        if (in.get(in.size() - 1).is("CASCADE") && !in.get(in.size() - 3).is("ON")) {
            flags.add(Flag.CASCADES);
        }
        if (!emptied.isEmpty()) {
            flags.add(Flag.DELETES);
        }
        return new Statement.Definition(steps, emptied, flags);
    }

    private boolean definesRoutineAs() {
        return in.at("DEFINER")
                && IntStream.range(2, 8).anyMatch(ahead -> in.peek(ahead).in(ROUTINES));
    }

    /** Returns whether UNIQUE was among them. */
    private boolean modifiers() {
        boolean unique = false;
        while (true) {
            if (in.at("ALGORITHM", "=") || in.at("SQL", "SECURITY")) {
                in.seek(in.position() + 3);
            } else if (in.peek().in(MODIFIERS)
                    && !in.peek(1).is(Token.Kind.END)
                    && !in.peek(1).is(",")) {
                unique |= in.take().is("UNIQUE");
            } else {
                return unique;
            }
        }
    }

    private void create(String kind, boolean replaces, boolean unique) {
        concurrently();
        in.accept("IF", "NOT", "EXISTS");
        switch (kind) {
            case "TABLE" -> {
                flags.add(Flag.REBINDS_NAMES);
                TableName table = mentions.writes(in.tableName());
                if (replaces) {
                    emptied.add(table);
                }
                body.create(table);
            }
            case "VIEW" -> view();
            case "INDEX" -> {
                skipTo("ON");
                in.expect("ON");
                body.index(mentions.writes(reading.sources.relationName()), unique);
            }
            case "SEQUENCE", "TYPE", "DOMAIN" -> object();
            case "SCHEMA" -> schema("CREATE");
            default -> throw Forbidden.of("CREATE", kind);
        }
    }

    private void view() {
        flags.add(Flag.REBINDS_NAMES);
        mentions.writes(in.tableName());
        skipTo("AS");
        in.expect("AS");
        steps.add(new Step.Copy(reading.queries.input()));
    }

    private void alter(String kind) {
        in.accept("IF", "EXISTS");
        if (kind.equals("VIEW") && reading.dialect.isMysqlFamily()) {
            view();
            return;
        }
        // PostgreSQL lets ALTER INDEX rename a table, and ALTER TYPE rename a table's column.
        boolean relation = kind.equals("TABLE")
                || kind.equals("VIEW")
                || kind.equals("INDEX")
                || (kind.equals("TYPE") && has("ATTRIBUTE"))
                || (kind.equals("SEQUENCE") && (has("RENAME") || has("SCHEMA")));
        if (relation && !in.at("ALL", "IN")) {
            body.alter(mentions.writes(reading.sources.relationName()));
        } else if (kind.equals("SEQUENCE") || kind.equals("TYPE") || (kind.equals("DOMAIN") && !has("CHECK"))) {
            object();
        } else if (kind.equals("DOMAIN")) {
            throw Forbidden.DYNAMIC_SQL.refusal("A new CHECK on a domain");
        } else {
            throw Forbidden.of("ALTER", kind);
        }
    }

    private void drop(String kind) {
        concurrently();
        in.accept("IF", "EXISTS");
        flags.add(Flag.REBINDS_NAMES);
        switch (kind) {
            case "TABLE", "TABLES" -> emptied.addAll(tableList());
            case "VIEW" -> tableList();
            case "INDEX", "TRIGGER" -> {
                if (has("ON")) {
                    flags.remove(Flag.REBINDS_NAMES);
                    skipTo("ON");
                    in.take();
                    tableList();
                } else if (kind.equals("INDEX")) {
                    tableList();
                } else {
                    objects();
                }
            }
            case "SEQUENCE", "TYPE", "DOMAIN", "FUNCTION", "PROCEDURE", "ROUTINE", "EVENT" -> objects();
            case "SCHEMA" -> {
                schema("DROP");
                in.accept("RESTRICT");
                if (!in.ended()) {
                    throw Forbidden.ADMINISTRATION.refusal("Dropping a schema with all that it holds");
                }
            }
            default -> throw Forbidden.of("DROP", kind);
        }
        options();
    }

    private void truncate() {
        in.accept("TABLE");
        emptied.addAll(tableList());
        options();
    }

    private void rename() {
        flags.add(Flag.REBINDS_NAMES);
        if (!in.acceptAny(TABLES) && !reading.dialect.is(Engine.DB2)) {
            throw Forbidden.of("RENAME", in.peek().key());
        }
        in.accept("IF", "EXISTS");
        do {
            TableName from = mentions.writes(in.tableName());
            in.expect("TO");
            body.moveTo(from, in.tableName());
        } while (in.accept(","));
    }

    private void comment() {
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
            case "SCHEMA" -> schema("COMMENT ON");
            case "SEQUENCE", "TYPE", "DOMAIN", "FUNCTION", "PROCEDURE" -> objects();
            default -> throw Forbidden.of("COMMENT ON", kind);
        }
        in.expect("IS");
        in.take();
    }

    private void refresh() {
        in.accept("VIEW");
        in.accept("TABLE");
        in.accept("CONCURRENTLY");
        mentions.writes(in.tableName());
        options();
    }

    private void reindex() {
        if (in.at("(")) {
            in.skip();
        }
        if (reading.dialect.is(Engine.POSTGRESQL) && !in.accept("TABLE") && !in.accept("INDEX")) {
            throw Forbidden.ADMINISTRATION.refusal("Reindexing more than one table");
        }
        concurrently();
        if (!in.ended()) {
            tableList();
        }
    }

    private void analyze() {
        if (in.at("(")) {
            in.skip();
        }
        in.skipAll(ANALYZE_OPTIONS);
        if (!in.ended()) {
            tableList();
        }
        options();
    }

    private List<TableName> tableList() {
        List<TableName> tables = new ArrayList<>();
        do {
            tables.add(mentions.writes(reading.sources.relationName()));
            reading.nameList();
        } while (in.accept(","));
        return tables;
    }

    // Sequences, types and routines are not tables, so only their schemas are ruled.
    private void objects() {
        do {
            Optional.ofNullable(in.tableName().schema()).ifPresent(mentions.schemas()::add);
            if (in.at("(")) {
                in.skip();
            }
        } while (in.accept(","));
    }

    private void object() {
        objects();
        body.options(null);
    }

    private void schema(String verb) {
        // On MySQL a schema is a database.
        if (reading.dialect.isMysqlFamily() || has("AUTHORIZATION")) {
            throw Forbidden.ADMINISTRATION.refusal(verb + " SCHEMA in this form");
        }
        mentions.schemas().add(in.name());
    }

    private void concurrently() {
        if (reading.dialect.is(Engine.POSTGRESQL) && in.accept("CONCURRENTLY")) {
            flags.add(Flag.OUTSIDE_TRANSACTION);
        }
    }

    // What is left are keywords such as CASCADE or RESTART IDENTITY, and no list that could name another table.
    private void options() {
        while (!in.ended() && !(in.at(",") && !has("HISTOGRAM")) && !in.at("(")) {
            in.take();
        }
    }

    private void skipTo(String keyword) {
        while (!in.ended() && !in.at(keyword)) {
            in.skip();
        }
    }

    private boolean has(String keyword) {
        return IntStream.range(0, in.size()).anyMatch(at -> in.get(at).is(keyword));
    }
}
