package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** One statement's preview in the making: what its parts share, and how each reports what it found. */
final class StatementPreview {
    final int position;
    final TableReader tables;
    final Preview preview;
    final Purpose purpose;
    final Found found = new Found();

    /** What the batch's earlier statements will have changed. */
    final Footprint before;

    /** The same with this statement's changes. */
    final Footprint after;

    /** The queries for the sample. They run last, since a row that is too large to fetch ends the session. */
    final List<Runnable> sampling = new ArrayList<>();

    private final Approved request;

    StatementPreview(
            int position, TableReader tables, Approved request, Preview preview, Purpose purpose, Footprint footprint) {
        this.position = position;
        this.tables = tables;
        this.request = request;
        this.preview = preview;
        this.purpose = purpose;
        this.before = footprint.soFar();
        this.after = footprint;
    }

    /** One more than the rows that the statement may still reach under the cap. */
    long worthReading() {
        return Math.clamp(preview.room(), 0, Integer.MAX_VALUE) + 1L;
    }

    /** Whether an approval is to bind to the rows that are shown now. One that is left to the client binds to none. */
    boolean awaitsApproval() {
        return purpose == Purpose.SHOW
                && request.connection().isProduction()
                && (request.connection().writes().approval() != WritePolicy.Approval.CLIENT
                        || request.sharedUser() != null);
    }

    TableReader.Lock lock(boolean keysGo) {
        if (purpose != Purpose.CONFIRM && purpose != Purpose.KEEP) {
            return TableReader.Lock.NONE;
        }
        return keysGo ? TableReader.Lock.ROWS_AND_KEYS : TableReader.Lock.ROWS;
    }

    /**
     * Runs a query that is made of the statement's own parts. Where it fails, the statement would, and on production
     * nobody should be asked to approve that.
     *
     * @return false if it failed and the write may work all the same
     */
    boolean read(TableShape table, SqlText query, Rows rows) {
        Optional<Diagnosis> failure = tables.inquiry.attempt(query, rows);
        if (failure.isEmpty()) {
            return true;
        }
        Fault fault = failure.get().fault();
        if (fault == Fault.PRIVILEGE) {
            preview.unknown(null, "The account may not read all that picks the rows of " + name(table) + ".");
        } else if (before.isUnbounded()) {
            dependsOnEarlier();
        } else if (request.countsFirst()) {
            String message = "The write's rows could not be read, so it was not run: "
                    + failure.get().message();
            throw new Diagnosis(
                            fault == Fault.READ_ONLY ? Fault.OTHER : fault,
                            message,
                            failure.get().raised())
                    .refusal();
        } else {
            preview.unknown(null, "The rows of " + name(table) + " could not be read beforehand.");
        }
        return false;
    }

    /** Lets the server say what is wrong with a table or a column that the catalog does not list. */
    boolean exists(TableShape table, List<String> columns) {
        List<String> unlisted = columns.stream()
                .filter(column -> !column.isEmpty() && table.column(column).isEmpty())
                .map(tables::quoted)
                .toList();
        String query = "SELECT " + (unlisted.isEmpty() ? "1" : String.join(", ", unlisted)) + " FROM "
                + tables.quoted(table.name()) + " WHERE 1 = 0";
        return (table.exists() && unlisted.isEmpty())
                || read(table, new SqlBuilder().text(query).statement(), Rows.NONE);
    }

    /** Reports rows that the statement itself changes. */
    void addDirect(TableShape table, Change change, Count count) {
        found.direct += count.number();
        found.counted &= count.binds();
        found.certain &= count.certainty() == Effect.Certainty.EXACT && !table.hasRowSecurity();
        if (!count.binds()) {
            after.addAnything();
        }
        add(Effect.onRows(position, table.name(), change, count));
        boolean reachesRows = !count.binds() || count.number() > 0;
        addTriggers(table, change, reachesRows);
        if (table.isView() && reachesRows) {
            runsCode();
            preview.unknown(null, name(table) + " is a view, so its tables' keys and triggers were not followed.");
        }
        if (table.hasRowSecurity() && change != Change.INSERT) {
            preview.unknown(null, "Row security on " + name(table) + " may let a change reach other rows than a read.");
        }
        if (reachesRows
                && purpose == Purpose.SHOW
                && table.exists()
                && table.triggers().isEmpty()
                && tables.catalog.hidesTriggers(table.name())) {
            preview.unknown(null, "Whether " + name(table) + " has triggers: the account lacks the grant to see them.");
        }
    }

    void addTriggers(TableShape table, Change change, boolean reachesRows) {
        String names = table.triggers().stream()
                .filter(trigger -> reachesRows || trigger.firesForNoRows())
                .filter(trigger -> change == Change.WRITE || trigger.event().equals(change.name()))
                .map(TableShape.Trigger::name)
                .distinct()
                .collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            runsCode();
            preview.add(Effect.onRows(position, table.name(), Change.TRIGGER, Count.UNKNOWN));
            preview.unknown(table.name(), "What the triggers on " + name(table) + " do (" + names + ").");
        }
    }

    void add(Effect effect) {
        found.effects.add(effect);
        preview.add(effect);
    }

    /** @param direct whether the statement itself changes the row, and not a foreign key */
    void bind(TableShape table, List<Value> key, boolean direct) {
        found.reached.computeIfAbsent(table.name(), _ -> new LinkedHashMap<>()).merge(key, direct, Boolean::logicalOr);
        preview.bind(table.name(), new Value.Arr(key));
    }

    void dependsOnEarlier() {
        preview.unknown(null, "Statement " + position + " depends on an earlier one, which has not run.");
    }

    /** For more rows than were worth reading. The planner is asked only for a person. */
    Count estimate(SqlText query, long atLeast, boolean harmless) {
        OptionalLong planned =
                purpose == Purpose.SHOW ? tables.catalog.estimate(query, harmless) : OptionalLong.empty();
        return planned.isPresent() ? Count.about(Math.max(atLeast, planned.getAsLong())) : Count.UNKNOWN;
    }

    /** Says that the statement calls a function, which may see whatever an earlier one changed. */
    void readsAnything() {
        if (!before.isEmpty()) {
            before.addAnything();
        }
    }

    /** Whether no count that the model may see can depend on a column's values. */
    boolean masks(TableName table, String column) {
        return preview.masks(table, new Column(column, Column.Kind.OTHER));
    }

    /** Whether a query that names these tables, or a view, could see the earlier statements' changes. */
    boolean seesEarlier(List<TableName> named) {
        return before.isUnbounded()
                || (!before.isEmpty() && named.stream().map(tables::shape).anyMatch(before::touches));
    }

    void runsCode() {

        found.certain = false;
        after.addAnything();
    }

    static String name(TableShape table) {
        return table.name().name();
    }
}
