package dev.sluice.domain.sql.read;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.MigrationForm;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement.Definition.Flag;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads the pieces that many kinds of DDL share: the objects they name, and the options around those. */
final class DefinitionParts {
    private final StatementReading reading;
    private final Tokens in;
    private final Mentions mentions;
    private final Set<Flag> flags;

    DefinitionParts(StatementReading reading, Set<Flag> flags) {
        this.reading = reading;
        this.in = reading.in;
        this.mentions = reading.mentions;
        this.flags = flags;
    }

    List<TableName> tableList() {
        List<TableName> tables = new ArrayList<>();
        do {
            tables.add(mentions.writes(reading.sources.relationName()));
            reading.nameList();
        } while (in.accept(","));
        return tables;
    }

    // Sequences, types and routines are not tables, so only their schemas are ruled.
    void objects() {
        do {
            Optional.ofNullable(in.tableName().schema()).ifPresent(mentions.schemas()::add);
            if (in.at("(")) {
                in.skip();
            }
        } while (in.accept(","));
    }

    void collation(String verb) {
        if (!reading.takes(MigrationForm.COLLATIONS)) {
            throw Forbidden.of(verb, "COLLATION");
        }
        objects();
        if (in.accept("FROM")) {
            in.path();
        } else if (in.accept("SET", "SCHEMA")) {
            mentions.schemas().add(in.name());
        } else if (in.accept("RENAME", "TO")) {
            in.name();
        } else if (in.at("CASCADE")) {
            throw Code.STATEMENT_REFUSED.refusal("CASCADE here would drop each column that has the collation."
                    + " Give those another one first, and leave it out.");
        } else {
            in.accept("REFRESH", "VERSION");
        }
    }

    void schema(String verb) {
        if (reading.dialect.has(Quirk.SCHEMAS_ARE_DATABASES) || has("AUTHORIZATION")) {
            throw Forbidden.ADMINISTRATION.refusal(verb + " SCHEMA in this form");
        }
        mentions.schemas().add(in.name());
    }

    void concurrently() {
        if (reading.dialect.has(Quirk.CONCURRENT_INDEXES) && in.accept("CONCURRENTLY")) {
            flags.add(Flag.OUTSIDE_TRANSACTION);
        }
    }

    void concurrentlyAmongOptions() {
        if (has("CONCURRENTLY")) {
            flags.add(Flag.OUTSIDE_TRANSACTION);
        }
    }

    // What is left are keywords such as CASCADE or RESTART IDENTITY, and no list that could name another table.
    void options() {
        boolean listsColumns = has("HISTOGRAM");
        while (!in.ended() && (listsColumns || !in.at(",")) && !in.at("(")) {
            in.take();
        }
    }

    void skipTo(String keyword) {
        while (!in.ended() && !in.at(keyword)) {
            in.skip();
        }
    }

    boolean has(String keyword) {
        return IntStream.range(0, in.size()).anyMatch(at -> in.get(at).is(keyword));
    }
}
