package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Activity;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.RunningTotal;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.domain.sql.SqlText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** A running total of the rows that statements changed when they ran others inside them, as a trigger or a function does. */
final class HandlerCounts implements RunningTotal {
    private static final SqlText QUERY = SqlText.of(StatusActivity.QUERY);

    private static final SqlText CASCADES_ABOVE_INNODB =
            SqlText.of("SHOW VARIABLES WHERE Variable_name = 'innodb_native_foreign_keys' AND Value = 'OFF'");

    private final Session session;
    private StatusActivity recent = new StatusActivity(Map.of(), Map.of());
    private long total;

    HandlerCounts(Session session) {
        this.session = session;
    }

    /** Only the difference that one statement makes to the result means anything. */
    @Override
    public OptionalLong changes() throws SQLException {
        recent = new StatusActivity(
                recent.after(),
                ask(QUERY).stream().collect(Collectors.toMap(row -> row.text(0), row -> Long.valueOf(row.text(1)))));
        total += recent.nestedRows();
        return OptionalLong.of(total);
    }

    @Override
    public boolean isExact() {
        return false;
    }

    /**
     * Since 9.6 MySQL carries out foreign keys' actions above InnoDB, where its counters see them. They miss those of a
     * trigger's own statements from its second run on.
     */
    @Override
    public boolean holdsCascades() throws SQLException {
        return !ask(CASCADES_ABOVE_INNODB).isEmpty();
    }

    @Override
    public Optional<Activity> recent() {
        return Optional.of(recent);
    }

    private List<Row> ask(SqlText query) throws SQLException {
        List<Row> found = new ArrayList<>();
        session.run(query, Rows.asText(cells -> found.add(new Row(cells))));
        return found;
    }
}
