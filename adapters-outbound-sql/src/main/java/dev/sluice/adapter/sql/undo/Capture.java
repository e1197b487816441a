package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.Found;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps what one write changes, statement by statement. At the first obstacle it gives up, and lets the write go on. */
public final class Capture {
    private static final String TRIGGERS =
            "What triggers do is not taken back, and they run again on the restored rows.";

    private final Approved request;
    private final ImageReader images;
    private final ImageReader.Room roomBefore = new ImageReader.Room();
    private final ImageReader.Room roomAfter = new ImageReader.Room();
    private final List<List<RowImage>> steps = new ArrayList<>();
    private final List<KeptStatement> statements = new ArrayList<>();
    private final Map<TableName, Set<String>> maintained = new HashMap<>();
    private @Nullable StatementCapture running;
    private @Nullable NotKept obstacle;

    public Capture(Approved request, ImageReader images) {
        this.request = request;
        this.images = images;
        try {
            KeptStatement.requireKeepable(request);
        } catch (NotKept why) {
            obstacle = why;
        }
    }

    /** Tells a preview what would stand in an undo's way, by the same checks that the write will make. */
    public void foresee(List<Found> found, Preview preview) {

        try {
            for (int index = 0; index < found.size() && obstacle == null; index++) {
                if (changesRows(index)) {
                    statements.add(KeptStatement.of(request, index, found.get(index), images, index > 0));
                    var _ = new StatementCapture(statements.getLast(), images, roomBefore);
                }
            }
            UndoGrants.requireWritable(effects().toList(), images);
            UndoGrants.requireChildrenReadable(effects().toList(), images);
        } catch (NotKept why) {
            obstacle = obstacle == null ? why : obstacle;
        }
        if (obstacle != null) {
            preview.cannotUndo(obstacle.table(), obstacle.sentence());
        } else {
            gaps().forEach(gap -> preview.undoLeavesOut(null, gap));
        }
    }

    /**
     * Reads a statement's rows, just before it runs.
     *
     * @param locked finds its rows and locks them
     */
    public void before(int index, Supplier<Found> locked) {
        if (obstacle != null || !changesRows(index)) {
            return;
        }
        try {
            statements.add(KeptStatement.of(request, index, locked.get(), images, false));
            StatementCapture next = new StatementCapture(statements.getLast(), images, roomBefore);
            next.prepare();
            running = next;
        } catch (NotKept why) {
            obstacle = why;
        } catch (Refusal refusal) {
            if (refusal.code() != Code.TOO_MANY_AFFECTED) {
                throw refusal;
            }
            // Reading may count rows that the statement skips, so only running it can hold it to the cap.
            obstacle = new NotKept("It may reach more rows than max_affected_rows.");
        }
    }

    /** The text to run in place of the statement's. */
    public SqlText text(SqlText statement) {
        return running == null ? statement : running.text(statement);
    }

    /** What takes its result, and passes on the caller's part. */
    public Rows rows(Rows shown) {
        return running == null ? shown : running.rows(shown);
    }

    /** Reads the rows again, now that the statement has run. */
    public void after(long reported) {
        StatementCapture finished = running;
        running = null;
        try {
            if (finished != null) {
                steps.add(finished.finish(reported, roomAfter));
                noteMaintained(statements.getLast(), steps.getLast());
            }
        } catch (NotKept why) {
            obstacle = why;
        }
    }

    /** Hands the images to the journal, or says why there are none. The commit is next. */
    public void keep(Sink sink) {
        try {
            if (obstacle == null
                    && request.operation(SqlOperation.class).statements().size() > 1
                    && effects().anyMatch(effect -> images.table(effect.table()).mayHaveTriggers())) {
                TriggeredChanges.mergeInto(steps, images);
            }
        } catch (NotKept why) {
            obstacle = why;
        }
        steps.removeIf(List::isEmpty);
        if (obstacle != null) {
            request.cannotKeep(obstacle.table(), obstacle.sentence());
        } else if (!steps.isEmpty()) {
            Map<TableName, Images.Table> tables = new LinkedHashMap<>();
            steps.stream()
                    .flatMap(List::stream)
                    .forEach(row -> tables.computeIfAbsent(
                            row.table(),
                            name -> new Images.Table(
                                    images.table(name).definition(), maintained.getOrDefault(name, Set.of()))));
            gaps().forEach(gap -> sink.note("An undo would not be whole: " + gap));
            List<Effect> done = Images.effectsOf(steps);
            try {
                UndoGrants.requireWritable(done, images);
            } catch (NotKept _) {
                // The rows are kept all the same, since a grant can be given. The sentence may name a closed table.
                sink.note("This account lacks a grant that an undo needs. The id serves once it has that.");
            }
            request.keep(new Images(tables, steps).encode(), done, reached());
        }
    }

    private List<String> gaps() {
        List<String> gaps = new ArrayList<>();
        if (effects().anyMatch(this::meetsTriggers)) {
            gaps.add(TRIGGERS);
        }
        if (effects()
                .anyMatch(effect -> effect.change() == Effect.Change.DELETE
                        && images.tables.catalog.hidesChildren(effect.table()))) {
            gaps.add("If it cascades to a table that the account cannot see, those rows are not restored.");
        }
        return gaps;
    }

    /** In the write or in its undo. */
    private boolean meetsTriggers(Effect effect) {
        ImagedTable table = images.table(effect.table());
        return switch (effect.change()) {
            case INSERT, DELETE ->
                table.hasTriggersOn(Effect.Change.INSERT) || table.hasTriggersOn(Effect.Change.DELETE);
            case UPDATE -> table.hasTriggersOn(Effect.Change.UPDATE);
            default -> !table.shape.triggers().isEmpty();
        };
    }

    private void noteMaintained(KeptStatement kept, List<RowImage> step) {
        Set<String> assigned = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        kept.matchings().forEach(change -> assigned.addAll(change.assignments().keySet()));
        for (RowImage row : kept.inserts() ? List.<RowImage>of() : step) {
            Row before = row.before();
            Row after = row.after();
            if (before != null && after != null && !row.cascade()) {
                images.table(row.table()).differences(before, after).stream()
                        .filter(column -> !assigned.contains(column))
                        .forEach(maintained.computeIfAbsent(row.table(), _ -> new TreeSet<>())::add);
            }
        }
    }

    /** With their schemas, since the text's own names could lead elsewhere by the time of the undo. */
    private Set<Access> reached() {
        Set<Access> reached = new LinkedHashSet<>();
        effects().forEach(effect -> {
            if (effect.cascade()) {
                reached.add(Access.implied(Permission.valueOf(effect.change().name()), effect.table()));
            } else {
                reached.add(Access.implied(Permission.READ, effect.table()));
            }
        });
        return reached;
    }

    private Stream<Effect> effects() {
        return statements.stream()
                .flatMap(kept -> kept.found().effects().stream())
                .filter(effect -> !effect.isNothing());
    }

    private boolean changesRows(int index) {
        return request.operation(SqlOperation.class).statements().get(index).kind() == SqlStatement.Kind.CHANGE;
    }
}
