package dev.sluice.domain.sql.read;

import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.MigrationForm;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Mentions;
import java.util.ArrayList;
import java.util.List;

/** The readers of one statement, which call each other as its parts nest. */
final class StatementReading {
    final Tokens in;
    final Dialect dialect;
    final Mentions mentions = new Mentions();
    final Boundaries boundaries;
    final ExpressionReader expressions;
    final ItemReader items;
    final SourceReader sources;
    final CteReader ctes;
    final QueryReader queries;

    StatementReading(Tokens in) {
        this.in = in;
        this.dialect = in.dialect();
        this.boundaries = new Boundaries(in);
        this.expressions = new ExpressionReader(this);
        this.items = new ItemReader(this);
        this.sources = new SourceReader(this);
        this.ctes = new CteReader(this);
        this.queries = new QueryReader(this);
    }

    boolean takes(MigrationForm form) {
        return dialect.migrationForms().contains(form);
    }

    /** Reads the words that make a new table temporary, if they come next. */
    void temporary() {
        int word = in.at("GLOBAL") || in.at("LOCAL") ? 1 : 0;
        if (takes(MigrationForm.TEMPORARY_TABLES)
                && (in.peek(word).is("TEMP") || in.peek(word).is("TEMPORARY"))) {
            in.seek(in.position() + word + 1);
            mentions.clauses().add(Mentions.Clause.TEMPORARY);
        }
    }

    /** Reads {@code (a, b)} if it comes next. Whatever follows a name, such as its type, is passed over. */
    List<String> nameList() {
        if (!in.accept("(")) {
            return List.of();
        }
        List<String> names = new ArrayList<>();
        while (!in.accept(")")) {
            names.add(in.name());
            while (!in.at(")") && !in.accept(",")) {
                in.skip();
            }
        }
        return names;
    }
}
