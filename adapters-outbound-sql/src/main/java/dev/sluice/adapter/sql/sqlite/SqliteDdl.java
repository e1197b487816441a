package dev.sluice.adapter.sql.sqlite;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Consequence;
import dev.sluice.adapter.sql.session.DdlCatalog;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.DdlAction;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.sqlite.SqliteDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What DDL does on SQLite, which cannot retype a column, and refuses to drop one that anything depends on. */
final class SqliteDdl implements DdlCatalog {
    private static final String PARTS = """
            SELECT type, name FROM sqlite_schema
            WHERE tbl_name = ? COLLATE NOCASE AND type IN ('index', 'trigger') AND sql IS NOT NULL ORDER BY 1, 2""";

    private final Inquiry inquiry;

    SqliteDdl(Inquiry inquiry) {
        this.inquiry = inquiry;
    }

    @Override
    public List<Consequence> consequences(DdlAction action, Predicate<Column> masked) {
        List<Consequence> found = new ArrayList<>(plainLosses(action));
        TableName table = action.table();
        if (action instanceof DdlAction.DropTables) {
            for (Row part : inquiry.rows(SqlText.of(PARTS, table.name()))) {
                found.add(new Consequence.Casualty(table, part.text(0) + " " + part.text(1) + " on " + table.name()));
            }
        } else if (action instanceof DdlAction.DropColumn) {
            found.add(new Consequence.Remark("It rewrites " + table.name() + ", and other writers wait meanwhile."));
        }
        return found;
    }

    /** A double-quoted name that SQLite does not know would be a string, and never NULL. */
    @Override
    public boolean isTaken(TableName name) {
        return !inquiry.rows(SqlText.of("SELECT 1 FROM main.sqlite_master WHERE name = ? COLLATE NOCASE", name.name()))
                .isEmpty();
    }

    @Override
    public Dialect dialect() {
        return SqliteDialect.SQLITE;
    }

    /** It has only its own functions, and the guard refuses those that reach outside. */
    @Override
    public boolean onlyRead(Set<String> functions) {
        return true;
    }
}
