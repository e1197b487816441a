package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.Activity;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.application.pipeline.ChangedSince;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes a set of changes in an order that the constraints accept. It lets the database find that order, by trying again
 * what was refused. So a tree in one table, a renumbering under a unique index and a diamond of foreign keys are one case.
 */
final class RowWriter {
    /** With the largest row, a statement still fits the smallest max_allowed_packet that a MySQL has by default. */
    private static final int MOST_CHARS = 1 << 20;

    private static final int MOST_CELLS = 10_000;

    private final Session session;
    private final ImageReader images;
    private final Set<TableName> tables;
    private final List<Attempt> sent = new ArrayList<>();
    private long deletions;

    /** Rows of one table that one statement changes, each from its {@code before} to its {@code after}. */
    private record Attempt(ImagedTable table, List<RowImage> rows) {
        Effect.Change change() {
            return rows.getFirst().change();
        }
    }

    RowWriter(Session session, ImageReader images, Set<TableName> tables) throws SQLException {
        this.session = session;
        this.images = images;
        this.tables = tables;
        run("SAVEPOINT sluice_undo");
    }

    /** The statements that have succeeded, and all DELETEs, since the server also counts one that failed. */
    Activity.Sent sent() {
        long updates = sent.stream()
                .filter(attempt -> attempt.change() == Effect.Change.UPDATE)
                .count();
        Map<TableName, Long> wholeRows = sent.stream()
                .filter(attempt -> attempt.change() != Effect.Change.UPDATE)
                .collect(Collectors.toMap(
                        attempt -> attempt.table().name(),
                        attempt -> (long) attempt.rows().size(),
                        Long::sum));
        return new Activity.Sent(sent.size(), updates, deletions, updates, wholeRows);
    }

    /** To break a cycle, it may leave a new row's foreign key NULL. The caller compares the rows afterwards. */
    void write(List<RowImage> changes) throws SQLException {
        List<Attempt> pending = plan(changes);
        while (!pending.isEmpty()) {
            List<Attempt> refused = new ArrayList<>();
            for (Attempt attempt : pending) {
                if (!succeeds(attempt)) {
                    refused.add(attempt);
                }
            }
            // Turning round finishes a chain in the next pass, whichever way it runs.
            pending = refused.size() < pending.size() ? refused.reversed() : loosen(refused);
        }
    }

    /** Parents come back first, then whatever refers to them, and rows go last, children ahead of parents. */
    private List<Attempt> plan(List<RowImage> changes) {
        List<Attempt> attempts = new ArrayList<>(batches(changes, Effect.Change.INSERT));
        changes.stream()
                .filter(row -> row.change() == Effect.Change.UPDATE)
                .forEach(row -> attempts.add(new Attempt(images.table(row.table()), List.of(row))));
        attempts.addAll(batches(changes, Effect.Change.DELETE).reversed());
        return attempts;
    }

    private List<Attempt> batches(List<RowImage> changes, Effect.Change change) {
        List<Attempt> batches = new ArrayList<>();
        long chars = 0;
        for (RowImage row :
                changes.stream().filter(row -> row.change() == change).toList()) {
            ImagedTable table = images.table(row.table());
            if (batches.isEmpty()
                    || !batches.getLast().table().equals(table)
                    || chars > MOST_CHARS
                    || batches.getLast().rows().size()
                            >= Math.min(TableReader.MOST_NAMED, MOST_CELLS / table.columns.size())) {
                batches.add(new Attempt(table, new ArrayList<>()));
                chars = 0;
            }
            batches.getLast().rows().add(row);
            chars += present(row).cells().stream()
                    .mapToLong(cell -> cell == null ? 0 : cell.length())
                    .sum();
        }
        return batches;
    }

    /** For when no attempt gets through: first row by row, and then a row ahead of the parent that it refers to. */
    private List<Attempt> loosen(List<Attempt> stuck) throws SQLException {
        if (stuck.stream().anyMatch(attempt -> attempt.rows().size() > 1)) {
            return stuck.stream()
                    .flatMap(attempt -> attempt.rows().stream().map(row -> new Attempt(attempt.table(), List.of(row))))
                    .toList();
        }
        for (Attempt attempt : stuck) {
            if (attempt.rows().getFirst().change() == Effect.Change.INSERT && insertsWithoutParents(attempt)) {
                return stuck.stream().filter(other -> !other.equals(attempt)).toList();
            }
        }
        ImagedTable table = stuck.getFirst().table();
        throw refused(LaterWork.named(
                table,
                stuck.stream()
                        .filter(attempt -> attempt.table().equals(table))
                        .map(attempt -> present(attempt.rows().getFirst()))
                        .toList()));
    }

    private boolean insertsWithoutParents(Attempt attempt) throws SQLException {
        ImagedTable table = attempt.table();
        List<List<String>> choices = tables.stream()
                .flatMap(parent -> images.tables.referencing(images.tables.shape(parent)).stream())
                .filter(key -> key.child().equals(table.name()))
                .map(key -> table.writable(key.columns()).stream()
                        .filter(column -> !table.shape.key().contains(column))
                        .toList())
                .filter(columns -> !columns.isEmpty())
                .collect(Collectors.toCollection(ArrayList::new));
        if (choices.size() > 1) {
            choices.add(choices.stream().flatMap(List::stream).toList());
        }
        for (List<String> columns : choices) {
            Row orphan = table.with(
                    present(attempt.rows().getFirst()),
                    columns,
                    new Row(Collections.<@Nullable String>nCopies(columns.size(), null)));
            if (succeeds(table.insert(List.of(orphan)))) {
                return true;
            }
        }
        return false;
    }

    private boolean succeeds(Attempt attempt) throws SQLException {
        ImagedTable table = attempt.table();
        RowImage first = attempt.rows().getFirst();
        List<Row> rows = attempt.rows().stream().map(RowWriter::present).toList();
        Optional<SqlText> statement = switch (first.change()) {
            case INSERT -> Optional.of(table.insert(rows));
            case DELETE -> Optional.of(table.delete(rows));
            default -> table.update(Objects.requireNonNull(first.before()), rows.getFirst());
        };
        if (statement.isEmpty()) {
            return true;
        }
        deletions += first.change() == Effect.Change.DELETE ? 1 : 0;
        boolean succeeded = succeeds(statement.get());
        if (succeeded) {
            sent.add(attempt);
        }
        return succeeded;
    }

    /** The server's message is dropped, since it may quote a masked value. */
    private boolean succeeds(SqlText statement) throws SQLException {
        Optional<Diagnosis> failure = images.tables.inquiry.attempt(statement, Rows.NONE);
        if (failure.isEmpty()) {
            return true;
        }
        if (failure.get().fault() == Fault.PRIVILEGE || failure.get().fault() == Fault.READ_ONLY) {
            throw Code.PERMISSION_DENIED.refusal("Nothing was restored: the database does not let the account "
                    + statement.sql().substring(0, statement.sql().indexOf(' '))
                    + " rows of a table that the write changed.");
        }
        // This fails if the error ended the transaction, as a trigger's RAISE(ROLLBACK) does on SQLite.
        run("RELEASE SAVEPOINT sluice_undo");
        run("SAVEPOINT sluice_undo");
        return false;
    }

    static ChangedSince refused(List<Preview.Sample> keys) {
        return new ChangedSince(
                "The database no longer accepts the old rows: another row may have taken a unique value, a parent may be"
                        + " gone, or a constraint or a trigger objects.",
                keys);
    }

    private void run(String sql) throws SQLException {
        session.run(SqlText.of(sql), Rows.IGNORED);
    }

    /** The row as it is to be, or as it is if it goes. */
    private static Row present(RowImage row) {
        Row after = row.after();
        return after != null ? after : Objects.requireNonNull(row.before());
    }
}
