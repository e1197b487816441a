package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Sink;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.WriteProbe;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A database of one table of keys. Every write deletes them all, and keeps a store's promises in doing so. */
final class ListStore implements Store {
    static final TableName TABLE = new TableName("public", "orders");

    private static final List<Column> COLUMNS =
            List.of(new Column("id", Column.Kind.NUMBER), new Column("password", Column.Kind.TEXT));

    final List<Long> keys = new ArrayList<>(List.of(1L, 2L, 3L));

    /** Runs when a read or write begins, for a test to take time or to fail there. */
    Runnable onWork = () -> {};

    boolean undoes;

    /** Why a write turns out to have no undo, which its preview did not see. */
    @Nullable
    String obstacle;

    Runnable onCommit = () -> {};

    private final List<String> events;

    ListStore(List<String> events) {
        this.events = events;
    }

    @Override
    public <T> T withCatalog(
            ConnectionSpec connection,
            @Nullable String schema,
            boolean onlySchema,
            Deadline deadline,
            Function<Catalog, T> use) {
        events.add("catalog");
        return use.apply(new OneTable());
    }

    @Override
    public void read(Approved request, Sink sink) {
        events.add("read");
        onWork.run();
        sink.beginRows(COLUMNS);
        for (long key : keys) {
            if (!sink.add(new Value.Arr(List.of(Value.of(key), Value.of("hunter" + key))))) {
                return;
            }
        }
    }

    @Override
    public Preview preview(Approved request) {
        events.add("preview");
        return find(request);
    }

    @Override
    public OptionalLong write(Approved request, Sink sink) {
        events.add(request.dryRun() ? "write and roll back" : "write");
        onWork.run();
        Preview found = find(request);
        found.confirm();
        if (!request.dryRun()) {
            commit(request, found, List.of());
        }
        return found.affected();
    }

    @Override
    public Optional<Undoer> undoer() {
        return undoes ? Optional.of(new Restorer()) : Optional.empty();
    }

    /** The images are the keys that it had, a byte for each. */
    private void commit(Approved request, Preview found, List<Long> next) {
        if (request.keepsImages()) {
            byte[] images = new byte[keys.size()];
            IntStream.range(0, images.length)
                    .forEach(i -> images[i] = keys.get(i).byteValue());
            if (obstacle == null) {
                request.keep(images, found.effects(), Set.of());
            } else {
                request.cannotKeep(null, obstacle);
            }
            onCommit.run();
            events.add("commit");
        }
        keys.clear();
        keys.addAll(next);
    }

    private final class Restorer implements Undoer {
        @Override
        public Operation sampling(TableName table) {
            throw new UnsupportedOperationException("It shows no row");
        }

        @Override
        public Preview preview(Approved request, byte[] images) {
            if (!keys.isEmpty()) {
                throw new ChangedSince("The table has keys again.", List.of());
            }
            Preview preview = request.startPreview();
            preview.add(Effect.onRows(1, TABLE, Effect.Change.INSERT, Effect.Count.exactly(images.length)));
            return preview;
        }

        @Override
        public OptionalLong restore(Approved request, byte[] images, Sink sink) {
            onWork.run();
            Preview found = preview(request, images);
            commit(
                    request,
                    found,
                    IntStream.range(0, images.length)
                            .mapToObj(i -> (long) images[i])
                            .toList());
            return found.affected();
        }
    }

    private Preview find(Approved request) {
        Preview preview = request.startPreview();
        preview.add(Effect.onRows(1, TABLE, Effect.Change.DELETE, Effect.Count.exactly(keys.size())));
        keys.forEach(key -> preview.bind(TABLE, Value.of(key)));
        return preview;
    }

    @Override
    public void connect(ConnectionSpec connection, Deadline deadline) {}

    @Override
    public AccountReport examine(ConnectionSpec connection, Deadline deadline) {
        throw new UnsupportedOperationException("No tool examines an account");
    }

    @Override
    public List<WriteProbe> probeReadPath(ConnectionSpec connection, Deadline deadline) {
        throw new UnsupportedOperationException("No tool probes");
    }

    @Override
    public void close() {}

    /** Every name leads to the one table, as an alias would. */
    private static final class OneTable implements Catalog {
        @Override
        public CatalogFacts facts(Set<TableName> names) {
            CatalogFacts.Table table = new CatalogFacts.Table(TABLE, false, COLUMNS, List.of());
            return new CatalogFacts(
                    "public", names.stream().collect(Collectors.toMap(name -> name, _ -> List.of(table))));
        }

        @Override
        public Dialect dialect() {
            return PostgresDialect.POSTGRESQL;
        }

        @Override
        public Overview overview() {
            return new Overview(new Fields().build(), Map.of());
        }

        @Override
        public List<TableSummary> tables() {
            return List.of(new TableSummary(TABLE, "table", null, null, null));
        }

        @Override
        public List<ColumnMatch> columnsMatching(List<Glob> patterns) {
            return List.of();
        }

        @Override
        public Optional<TableDetail> describe(TableName name) {
            return Optional.empty();
        }
    }
}
