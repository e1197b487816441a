package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.preview.CollisionSearch.Collisions;
import dev.sluice.adapter.sql.session.CollectedRows;
import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.RowChange;
import dev.sluice.domain.sql.RowChange.Resolution;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.OptionalLong;

/** Counts the rows that an INSERT offers, and finds those that they collide with where the statement resolves that. */
final class InsertPreview {
    private final StatementPreview statement;
    private final TableReader tables;
    private final RowChange.Inserting change;
    private final RowChange.OnConflict onConflict;

    private final TableShape table;
    private final OfferedRows offered;

    InsertPreview(StatementPreview statement, RowChange.Inserting change) {
        this.statement = statement;
        this.tables = statement.tables;
        this.change = change;
        this.onConflict = change.onConflict();

        this.table = tables.shape(change.table());
        this.offered = new OfferedRows(statement, table, change);
    }

    /** @param named the tables that the statement names */
    void add(List<TableName> named) {
        boolean listed = change.input() instanceof RowChange.Listed;
        if (change.input() instanceof RowChange.Selected selected && selected.opaque()) {
            statement.readsAnything();
        }
        long most = statement.worthReading();
        OptionalLong offers = statement.exists(table, change.columns()) ? offered.count(most) : OptionalLong.empty();
        if (offers.isEmpty()) {
            statement.addDirect(
                    table,
                    Change.INSERT,
                    listed ? Count.about(offered.count(most).orElseThrow()) : Count.UNKNOWN);
            return;
        }
        long count = offers.getAsLong();
        statement.found.offeredKeys = () -> offered.keys(count);
        boolean overflows = !listed && count >= most;
        boolean resolves = onConflict.resolution() != Resolution.FAIL;
        boolean depends = (!listed || resolves) && statement.seesEarlier(named);
        boolean maySkip = onConflict.conditional() || onConflict.resolution() == Resolution.SKIP;
        Change kind = resolves && onConflict.resolution() != Resolution.SKIP ? Change.WRITE : Change.INSERT;
        statement.after.addInsert(table);
        if (depends || (overflows && maySkip)) {
            if (depends) {
                statement.dependsOnEarlier();
            } else {
                statement.preview.unknown(
                        null, "How many of the offered rows exist already: they are too many to look up.");
            }
            statement.addDirect(
                    table, kind, overflows ? statement.estimate(offered.query(), count, true) : Count.about(count));
        } else if (!resolves || overflows || count == 0) {
            statement.addDirect(table, kind, Count.exactly(count));
        } else {
            resolve(count);
        }
        if (table.resolvesConflicts() && count > 0) {
            statement.found.certain = false;
            statement.preview.unknown(
                    null, "A constraint of " + StatementPreview.name(table) + " may skip or replace rows.");
        }
        if (count > 0) {
            statement.sampling.add(offered::sample);
        }
    }

    private void resolve(long offers) {
        Resolution resolution = onConflict.resolution();
        List<String> updated = onConflict.updated().stream()
                .flatMap(column -> table.column(column).stream())
                .toList();
        boolean deletes = resolution == Resolution.REPLACE;
        List<ForeignKey> acting = deletes || !updated.isEmpty() ? Cascades.acting(tables, table, updated) : List.of();
        List<String> columns = Cascades.columnsToRead(table, acting);
        CollisionSearch search = new CollisionSearch(statement, table, onConflict, offered);
        Collisions collisions = search.find(columns, offers, deletes || !acting.isEmpty());
        long existing = collisions.rows().size();
        boolean exact = collisions.all() && collisions.oneEach() && !onConflict.conditional();
        if (!collisions.all()) {
            statement.preview.unknown(
                    null, "Which rows of " + StatementPreview.name(table) + " the new ones collide with.");
        }
        if (resolution != Resolution.SKIP) {
            statement.found.upserts = true;
            Count count = deletes || exact ? Count.exactly(existing) : Count.atMost(existing);
            // An upsert often sets a key to the value that it collided on, which sets nothing off.
            List<ForeignKey> setOff = acting.stream()
                    .filter(key -> deletes || !search.isOnlyOn(key.referenced()))
                    .toList();
            overwrite(collisions.rows(), columns, updated, setOff, count);
        }
        if (existing > 0 && !deletes) {
            statement.preview.note("The sample has the rows as they are offered. One that exists already is "
                    + (resolution == Resolution.SKIP ? "skipped." : "updated instead, and shown as it is now."));
        }
        long added = deletes ? offers : offers - collisions.fewestOffers();
        if (collisions.all()) {
            if (added > 0 || resolution == Resolution.SKIP) {
                statement.addDirect(
                        table, Change.INSERT, deletes || exact ? Count.exactly(added) : Count.atMost(added));
            }
        } else if (resolution == Resolution.UPDATE && acting.isEmpty() && !onConflict.conditional()) {
            // Each of the others is added or overwrites one row.
            statement.addDirect(table, Change.WRITE, Count.atMost(added));
        } else {
            statement.addDirect(
                    table, resolution == Resolution.SKIP ? Change.INSERT : Change.WRITE, Count.about(added));
        }
        // A trigger runs before its row is found to collide.
        if (added == 0 && collisions.all()) {
            statement.addTriggers(table, Change.INSERT, true);
        }
    }

    private void overwrite(
            List<List<Value>> rows, List<String> columns, List<String> updated, List<ForeignKey> acting, Count count) {
        if (rows.isEmpty()) {
            return;
        }
        boolean deletes = onConflict.resolution() == Resolution.REPLACE;
        statement.addDirect(table, deletes ? Change.DELETE : Change.UPDATE, count);
        List<List<Value>> keys =
                rows.stream().map(row -> row.subList(0, table.key().size())).toList();
        if (!table.key().isEmpty()) {
            keys.forEach(key -> statement.bind(table, key, true));
            statement.found.keys.addAll(keys);
            statement.sampling.add(() -> sample(keys));
        }
        Cascades cascades = new Cascades(statement, deletes ? count.certainty() : Effect.Certainty.AT_MOST);
        cascades.exclude(table, keys);
        acting.forEach(key -> cascades.from(table, key, deletes, columns, rows));
        cascades.follow();
        statement.after.addUpdate(table, updated);
    }

    private void sample(List<List<Value>> keys) {
        int wanted = Math.min(keys.size(), Math.ceilDiv(statement.preview.samplesWanted(), 2));
        if (wanted == 0) {
            return;
        }
        SqlText query = new SqlBuilder()
                .text("SELECT * FROM " + tables.quoted(table.name()) + " WHERE ")
                .part(tables.withKeys(table.name().name(), table, keys.subList(0, wanted)))
                .statement();
        CollectedRows result = new CollectedRows(wanted);
        var _ = tables.inquiry.attempt(query, result);
        for (List<Value> row : result.rows()) {
            statement.preview.sample(new Preview.Sample(table.name(), TableReader.object(result.columns(), row), null));
        }
    }
}
