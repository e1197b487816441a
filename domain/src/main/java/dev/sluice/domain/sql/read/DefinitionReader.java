package dev.sluice.domain.sql.read;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.MigrationForm;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Statement.Definition.Flag;
import dev.sluice.domain.sql.tree.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads DDL, for the kinds of object that it knows. */
final class DefinitionReader {
    static final Set<String> TEMPORARY = Words.of("TEMP TEMPORARY GLOBAL LOCAL");
    private static final Set<String> MODIFIERS = Words.of(
            "UNIQUE UNLOGGED MATERIALIZED RECURSIVE FULLTEXT SPATIAL VECTOR CONSTRAINT AGGREGATE ONLINE IGNORE");
    private static final Set<String> ROUTINES = Words.of("FUNCTION PROCEDURE TRIGGER EVENT ROUTINE");
    private static final Set<String> PARTS_OF_COLUMNS = Words.of("TYPE DOMAIN FUNCTION ROUTINE");
    private static final Set<String> INDEX_MODULES = Words.of("FTS3 FTS4 FTS5 RTREE");
    private static final Set<String> TABLES = Words.of("TABLE TABLES");

    private final StatementReading reading;
    private final Tokens in;
    private final Mentions mentions;
    private final List<Step> steps = new ArrayList<>();
    private final List<TableName> emptied = new ArrayList<>();
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final TableBodyReader body;
    private final DefinitionParts parts;
    private final UpkeepReader upkeep;

    DefinitionReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
        this.mentions = reading.mentions;
        this.body = new TableBodyReader(reading, steps, flags);
        this.parts = new DefinitionParts(reading, flags);
        this.upkeep = new UpkeepReader(reading, parts);
    }

    Statement read(String verb) {
        boolean replaces = in.accept("OR", "REPLACE");
        boolean defines = verb.equals("CREATE") || verb.equals("ALTER");
        if ((verb.equals("CREATE") || verb.equals("DROP"))
                && (in.peek(1).is("TABLE")
                        || (in.peek(1).in(TEMPORARY) && in.peek(2).is("TABLE")))) {
            reading.temporary();
        }
        // After any other verb, a word such as VECTOR is a table.
        boolean unique = (defines || verb.equals("DROP") || verb.equals("REFRESH")) && modifiers();
        if (defines && (in.peek().in(ROUTINES) || definesRoutineAs() || definesIndexModule())) {
            in.seek(in.size());
            return new Statement.Script(true);
        }
        switch (verb) {
            case "CREATE" -> create(in.take().key(), replaces, unique);
            case "ALTER" -> alter(in.take().key());
            case "DROP" -> drop(in.take().key());
            case "TRUNCATE" -> truncate();
            case "RENAME" -> rename();
            case "COMMENT" -> upkeep.comment();
            case "REFRESH" -> upkeep.refresh();
            case "REINDEX" -> upkeep.reindex();
            default -> upkeep.analyze();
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
        return new Statement.Definition(steps, emptied, flags, body.starts);
    }

    private boolean definesRoutineAs() {
        return in.at("DEFINER")
                && IntStream.range(2, 8).anyMatch(ahead -> in.peek(ahead).in(ROUTINES));
    }

    /** It counts as stored code, since a module's arguments can name any table to read, as {@code content=} does. */
    private boolean definesIndexModule() {
        int name = in.position() + (in.peek(3).is("NOT") ? 5 : 2);
        return reading.takes(MigrationForm.INDEX_MODULES)
                && in.at("VIRTUAL", "TABLE")
                // With a schema it could be a temporary table, which would outlive the call.
                && in.get(name + 1).is("USING")
                && in.get(name + 2).in(INDEX_MODULES);
    }

    /** Returns whether UNIQUE was among them. */
    private boolean modifiers() {
        boolean unique = false;
        while (true) {
            if (in.at("ALGORITHM", "=") || in.at("SQL", "SECURITY")) {
                in.seek(in.position() + 3);
            } else if (in.accept("DEFINER", "=", "CURRENT_USER")) {
                in.accept("(", ")");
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
        parts.concurrently();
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
                parts.skipTo("ON");
                in.expect("ON");
                body.index(mentions.writes(reading.sources.relationName()), unique);
            }
            case "SEQUENCE", "TYPE", "DOMAIN" -> {
                if (replaces && reading.dialect.has(Quirk.SEQUENCES_ARE_TABLES)) {
                    emptied.addAll(parts.tableList());
                    body.options(null);
                } else {
                    object();
                }
            }
            case "SCHEMA" -> parts.schema("CREATE");
            case "STATISTICS" -> statistics();
            case "COLLATION" -> parts.collation("CREATE");
            default -> throw Forbidden.of("CREATE", kind);
        }
    }

    private void statistics() {
        if (!in.at("ON")) {
            parts.objects();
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
        parts.skipTo("AS");
        in.expect("AS");
        if (in.get(1).is("MATERIALIZED")) {
            body.starts.add(in.position());
        }
        steps.add(new Step.Copy(reading.queries.input()));
    }

    private void alter(String kind) {
        in.accept("IF", "EXISTS");
        if (kind.equals("VIEW") && reading.dialect.has(Quirk.ALTER_VIEW_REDEFINES)) {
            view();
            return;
        }
        // PostgreSQL lets ALTER INDEX rename a table, and ALTER TYPE rename a table's column.
        boolean relation = kind.equals("TABLE")
                || kind.equals("VIEW")
                || kind.equals("INDEX")
                || (kind.equals("TYPE") && parts.has("ATTRIBUTE"))
                || (kind.equals("SEQUENCE") && (parts.has("RENAME") || parts.has("SCHEMA")));
        if (relation && !in.at("ALL", "IN")) {
            new AlterReader(reading, body).alter(mentions.writes(reading.sources.relationName()));
        } else if (kind.equals("SEQUENCE") || kind.equals("TYPE") || (kind.equals("DOMAIN") && !parts.has("CHECK"))) {
            object();
        } else if (kind.equals("COLLATION")) {
            parts.collation("ALTER");
        } else if (kind.equals("DOMAIN")) {
            throw Code.STATEMENT_REFUSED.refusal("A new CHECK on a domain reads every column of that type, closed and"
                    + " masked ones too, so it is refused. Add the check to each table instead.");
        } else {
            throw Forbidden.of("ALTER", kind);
        }
    }

    private void drop(String kind) {
        parts.concurrently();
        in.accept("IF", "EXISTS");
        flags.add(Flag.REBINDS_NAMES);
        switch (kind) {
            case "TABLE", "TABLES" -> emptied.addAll(parts.tableList());
            case "VIEW" -> parts.tableList();
            case "INDEX", "TRIGGER" -> {
                if (parts.has("ON")) {
                    flags.remove(Flag.REBINDS_NAMES);
                    parts.skipTo("ON");
                    in.take();
                    parts.tableList();
                } else if (kind.equals("INDEX") || reading.dialect.has(Quirk.TRIGGERS_AMONG_TABLES)) {
                    parts.tableList();
                } else {
                    flags.add(Flag.HIDES_TABLE);
                    parts.objects();
                }
            }
            case "SEQUENCE", "TYPE", "DOMAIN", "FUNCTION", "PROCEDURE", "ROUTINE", "EVENT", "STATISTICS" ->
                parts.objects();
            case "SCHEMA" -> {
                parts.schema("DROP");
                in.accept("RESTRICT");
                if (!in.ended()) {
                    throw Forbidden.ADMINISTRATION.refusal("Dropping a schema with all that it holds");
                }
            }
            case "COLLATION" -> parts.collation("DROP");
            default -> throw Forbidden.of("DROP", kind);
        }
        parts.options();
    }

    private void truncate() {
        in.accept("TABLE");
        emptied.addAll(parts.tableList());
        parts.options();
    }

    private void rename() {
        flags.add(Flag.REBINDS_NAMES);
        if (!in.acceptAny(TABLES) && !reading.dialect.has(Quirk.BARE_RENAME)) {
            throw Forbidden.of("RENAME", in.peek().key());
        }
        in.accept("IF", "EXISTS");
        do {
            TableName from = mentions.writes(in.tableName());
            in.expect("TO");
            body.moveTo(from, in.tableName());
        } while (in.accept(","));
    }

    private void object() {
        parts.objects();
        body.options(null);
    }
}
