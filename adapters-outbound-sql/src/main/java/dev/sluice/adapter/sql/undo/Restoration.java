package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.CascadeWatch;
import dev.sluice.adapter.sql.session.Activity;
import dev.sluice.adapter.sql.session.ImageForms;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.ChangedSince;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One undo: its preview in a read-only transaction, or all but the commit in a write's. */
public final class Restoration {
    /** Triggers stamp such a column whenever a row is written, the undo's too. */
    private static final Pattern TIME_TYPE = Pattern.compile("(?i)(timestamp|datetime).*");

    private final Approved request;
    private final Session session;
    private final ImageReader images;
    private final CascadeWatch watch;
    private Images kept;
    private List<List<RowImage>> steps;
    private boolean stampedAnew;

    public Restoration(Approved request, Session session, ImageReader images, CascadeWatch watch, byte[] journalled) {
        this.request = request;
        this.session = session;
        this.images = images;
        this.watch = watch;
        this.kept = Images.decode(journalled);
        this.steps = kept.reversed();
    }

    /** What the undo would do, or a refusal if it cannot be done. */
    public Preview preview() throws SQLException {
        Preview preview = request.startPreview();
        Images.effectsOf(steps).forEach(preview::add);
        LaterWork.refuseAlteredTables(kept, images);
        Stream<ImageForms.Cell> cells = steps.stream()
                .flatMap(List::stream)
                .flatMap(row -> Stream.concat(Stream.ofNullable(row.before()), Stream.ofNullable(row.after()))
                        .flatMap(images.table(row.table())::cells));
        for (String statement : images.forms.setUp(cells, images.tables.inquiry)) {
            session.run(SqlText.of(statement), Rows.IGNORED);
        }
        kept = TriggeredChanges.withPresentStamps(kept, images);
        steps = kept.reversed();
        LaterWork.refuse(kept, images, preview);
        for (Effect effect : Images.effectsOf(steps)) {
            ImagedTable table = images.table(effect.table());
            String name = table.name().name();
            if (table.hasTriggersOn(effect.change())) {
                preview.unknown(table.name(), "What the triggers on " + name + " do.");
            } else if (table.shape.triggers().isEmpty() && table.mayHaveTriggers()) {
                preview.unknown(
                        table.name(), "Whether " + name + " has triggers: the account lacks the grant to see them.");
            }
        }
        if (!session.total().isExact() && watch.foresees(reach(false))) {
            var _ = watch.requireCount();
        }
        return preview;
    }

    /** @param withCorrections whether to take in the updates that may follow an insert */
    private CascadeWatch.Reach reach(boolean withCorrections) {
        List<Access> writes = new ArrayList<>();
        for (Effect effect : Images.effectsOf(steps)) {
            writes.add(Access.to(Permission.valueOf(effect.change().name()), effect.table()));
            if (withCorrections && effect.change() == Effect.Change.INSERT) {
                writes.add(Access.to(Permission.UPDATE, effect.table()));
            }
        }
        return new CascadeWatch.Reach(writes, List.of());
    }

    /** As in any preview, the rows of a cascade are not shown, since their table may be closed. */
    public void sample(Preview preview) {
        for (RowImage row : steps.stream()
                .flatMap(List::stream)
                .filter(row -> !row.cascade())
                .limit(preview.samplesWanted())
                .toList()) {
            ImagedTable table = images.table(row.table());
            Row now = row.before();
            Row restored = row.after();
            preview.sample(new Preview.Sample(
                    table.name(),
                    now == null ? null : table.shown(now),
                    restored == null ? null : table.shown(restored)));
        }
    }

    /** Restores the rows, and hands the journal what would undo that. Returns how many it affected. */
    public long restore(Sink sink) throws SQLException {
        Preview preview = preview();
        preview.confirm();
        boolean triggers = kept.tables().keySet().stream().map(images::table).anyMatch(ImagedTable::mayHaveTriggers);
        OptionalLong before = triggers ? session.total().changes() : OptionalLong.empty();
        RowWriter writer = new RowWriter(session, images, kept.tables().keySet());
        List<List<RowImage>> done = new ArrayList<>();
        for (List<RowImage> step : steps) {
            done.add(restore(step, writer));
        }
        OptionalLong after = session.total().settle();
        long affected = preview.affected().orElseThrow();
        if (triggers) {
            // Only a trigger can change more than the journal's rows.
            affected = Math.max(affected, before.isPresent() ? after.orElse(0) - before.getAsLong() : 0);
            Optional<LongSupplier> count = images.tables.transactionCount();
            affected = Math.max(affected, count.map(LongSupplier::getAsLong).orElse(0L));
            request.checkAffected(affected);
            Optional<Activity> activity = session.total().recent();
            if (count.isEmpty() && activity.isPresent() && watch.suspects(reach(true), writer.sent(), activity.get())) {
                watch.bound(writer.sent(), activity.get(), affected);
                watch.holdToCap(affected);
                watch.report(sink);
            }
        }
        if (stampedAnew) {
            sink.note(
                    "Triggers ran on the restored rows, and gave their own columns, such as a time of change, new values.");
        }
        try {
            if (triggers) {
                TriggeredChanges.mergeInto(done, images);
            }
            request.keep(new Images(kept.tables(), done).encode(), Images.effectsOf(done), Set.of());
        } catch (NotKept why) {
            request.cannotKeep(why.table(), why.sentence());
        }
        return affected;
    }

    /** Returns the rows as it found them and as it really left them. */
    private List<RowImage> restore(List<RowImage> step, RowWriter writer) throws SQLException {
        // A foreign key carries a child's key back with its parent's.
        writer.write(
                step.stream().filter(row -> !(row.cascade() && changesKey(row))).toList());
        List<RowImage> result = readBack(step);
        List<RowImage> corrections = new ArrayList<>();
        for (int i = 0; i < step.size(); i++) {
            RowImage wanted = step.get(i);
            Row actual = result.get(i).after();
            // A trigger that stamped an update would stamp its correction too.
            boolean worthIt =
                    wanted.before() == null ? !Objects.equals(actual, wanted.after()) : !isRestored(wanted, actual);
            if (worthIt && actual != null && wanted.after() != null) {
                corrections.add(new RowImage(wanted.table(), actual, wanted.after(), false));
            }
        }
        if (!corrections.isEmpty()) {
            writer.write(corrections);
            result = readBack(step);
        }
        for (int i = 0; i < step.size(); i++) {
            RowImage wanted = step.get(i);
            if (!isRestored(wanted, result.get(i).after())) {
                Row named = Objects.requireNonNull(wanted.after() == null ? wanted.before() : wanted.after());
                throw new ChangedSince(
                        "A row would not come out as it was, as when a trigger changes what is written.",
                        LaterWork.named(images.table(wanted.table()), List.of(named)));
            }
            stampedAnew |= !Objects.equals(wanted.after(), result.get(i).after());
        }
        return result;
    }

    /** The step, with each row's {@code after} as the database has it now. */
    private List<RowImage> readBack(List<RowImage> step) {
        Map<TableName, Map<Row, Optional<Row>>> wanted = LaterWork.leftBy(List.of(step), images);
        Map<TableName, Map<Row, Row>> now = new HashMap<>();
        wanted.forEach((name, rows) -> now.put(name, LaterWork.readNow(images.table(name), rows.keySet(), images)));
        return step.stream()
                .map(row -> {
                    Row key = images.table(row.table())
                            .keyOf(Objects.requireNonNull(row.after() == null ? row.before() : row.after()));
                    boolean takenOver = row.after() == null
                            && wanted.getOrDefault(row.table(), Map.of())
                                    .getOrDefault(key, Optional.empty())
                                    .isPresent();
                    Row actual = takenOver
                            ? null
                            : now.getOrDefault(row.table(), Map.of()).get(key);
                    return new RowImage(row.table(), row.before(), actual, row.cascade());
                })
                .toList();
    }

    private boolean isRestored(RowImage wanted, @Nullable Row actual) {
        Row expected = wanted.after();
        if (expected == null || actual == null) {
            return expected == null && actual == null;
        }
        ImagedTable table = images.table(wanted.table());
        return table.writable(table.differences(expected, actual)).stream()
                .allMatch(column -> belongsToTriggers(table, column));
    }

    /** Any other column must come out exactly: a trigger that hashes a password must not hash it twice. */
    private boolean belongsToTriggers(ImagedTable table, String column) {
        return table.mayHaveTriggers()
                && (Objects.requireNonNull(kept.tables().get(table.name()))
                                .maintained()
                                .contains(column)
                        || TIME_TYPE.matcher(table.shape.definitionOf(column)).matches()
                        || column.toLowerCase(Locale.ROOT).endsWith("_at"));
    }

    private boolean changesKey(RowImage row) {
        Row from = row.before();
        Row to = row.after();
        ImagedTable table = images.table(row.table());
        return from != null && to != null && !table.keyOf(from).equals(table.keyOf(to));
    }
}
