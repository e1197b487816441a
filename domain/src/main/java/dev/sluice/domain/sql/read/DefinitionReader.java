package dev.sluice.domain.sql.read;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lex.Words;
import dev.sluice.domain.sql.tree.Expr;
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
    private static final Set<String> PARTS_OF_COLUMNS = Words.of("TYPE DOMAIN FUNCTION ROUTINE");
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
        boolean defines = verb.equals("CREATE") || verb.equals("ALTER");
        // After any other verb, a word such as VECTOR is a table.
        boolean unique = (defines || verb.equals("DROP") || verb.equals("REFRESH")) && modifiers();
        if (defines && (in.peek().in(ROUTINES) || definesRoutineAs())) {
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
        // Dropping a table, view or column takes only keys and views with it.
        boolean spreads =
                verb.equals("TRUNCATE") || (verb.equals("DROP") && in.get(1).in(PARTS_OF_COLUMNS));
        if (spreads && in.get(in.size() - 1).is("CASCADE")) {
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
            } else if (in.peek().in(MODIFIERS)) {
                // ALTER IGNORE deletes the rows that a new unique key would reject.
                if (in.at("IGNORE")) {
                    flags.add(Flag.DELETES);
                }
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
            case "SEQUENCE", "TYPE", "DOMAIN" -> {
                // On MariaDB a sequence is a table, and replaces any table of its name.
                if (replaces && reading.dialect.isMysqlFamily()) {
                    emptied.addAll(tableList());
                    body.options(null);
                } else {
                    object();
                }
            }
            case "SCHEMA" -> schema("CREATE");
            case "STATISTICS" -> statistics();
            default -> throw Forbidden.of("CREATE", kind);
        }
    }

    private void statistics() {
        if (!in.at("ON")) {
            objects();
        }
        in.expect("ON");
        List<Expr> columns = reading.expressions.readList();
        in.expect("FROM");
        TableName table = mentions.writes(in.tableName());
        columns.forEach(column -> steps.add(new Step.Compute(table, column)));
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
            new AlterReader(reading, body).alter(mentions.writes(reading.sources.relationName()));
        } else if (kind.equals("SEQUENCE") || kind.equals("TYPE") || (kind.equals("DOMAIN") && !has("CHECK"))) {
            object();
        } else if (kind.equals("DOMAIN")) {
            throw Code.STATEMENT_REFUSED.refusal("A new CHECK on a domain reads every column of that type, closed and"
                    + " masked ones too, so it is refused. Add the check to each table instead.");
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
                } else if (kind.equals("INDEX") || reading.dialect.is(Engine.SQLITE)) {
                    tableList();
                } else {
                    objects();
                }
            }
            case "SEQUENCE", "TYPE", "DOMAIN", "FUNCTION", "PROCEDURE", "ROUTINE", "EVENT", "STATISTICS" -> objects();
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
            if (has("CONCURRENTLY")) {
                flags.add(Flag.OUTSIDE_TRANSACTION);
            }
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
        boolean listsColumns = has("HISTOGRAM");
        while (!in.ended() && (listsColumns || !in.at(",")) && !in.at("(")) {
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
