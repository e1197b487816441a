package dev.sluice.adapter.document.mongo;

import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.pipeline.Undoer;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Password;
import dev.sluice.application.port.out.Sink;
import dev.sluice.application.port.out.WriteProbe;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.document.mongo.MongoOperation;
import dev.sluice.domain.document.mongo.Namespaces;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** One MongoDB deployment. */
final class MongoStore implements Store {
    private final Json json;
    private final CallRunner runner;

    MongoStore(ConnectionSpec connection, Password password, Json json) {
        this.json = json;
        this.runner = new CallRunner(connection, password);
    }

    @Override
    public <T> T withCatalog(
            ConnectionSpec connection,
            @Nullable String schema,
            boolean onlySchema,
            Deadline deadline,
            Function<Catalog, T> use) {
        String database = database(connection, schema);
        List<String> covered = onlySchema || connection.tables().schemas().isEmpty()
                ? Optional.ofNullable(database).stream().toList()
                : connection.tables().schemas();
        return runner.run(
                deadline,
                exchange -> use.apply(new MongoCatalog(exchange, database, covered, connection.masking(), json)));
    }

    @Override
    public void read(Approved request, Sink sink) {
        if (request.operation(MongoOperation.class).needs().has(RequiredAccess.Flag.PLAN_ONLY)) {
            var _ = onPrimary(request, (call, write) -> {
                MongoIndexAdvisor.answer(call, planOfWrite(call, write), sink);
                return write;
            });
            return;
        }
        TableName target = target(request);
        runner.run(request.deadline(), exchange -> {
            MongoCall call = new MongoCall(exchange, request, target, json);
            return new PagedRead(call, sink, json).run();
        });
    }

    @Override
    public Preview preview(Approved request) {
        if (OperationKill.isAskedBy(request)) {
            return runner.run(request.deadline(), exchange -> new OperationKill(exchange, request, json).preview());
        }
        return onPrimary(request, (call, write) -> {
            Preview preview = write.preview();
            if (call.operation.namesThePresent()) {
                preview.note("new Date() will be the time at which the write runs, later than in this preview.");
            }
            return preview;
        });
    }

    @Override
    public OptionalLong write(Approved request, Sink sink) {
        if (OperationKill.isAskedBy(request)) {
            return runner.run(request.deadline(), exchange -> new OperationKill(exchange, request, json).apply(sink));
        }
        return onPrimary(request, (_, write) -> write.apply(sink));
    }

    @Override
    public Optional<Undoer> undoer() {
        return Optional.of(new MongoUndoer(runner, json));
    }

    @Override
    public void connect(ConnectionSpec connection, Deadline deadline) {
        runner.run(deadline, MongoExchange::servers);
    }

    @Override
    public AccountReport examine(ConnectionSpec connection, Deadline deadline) {
        return runner.run(deadline, exchange -> {
            String database = database(connection, null);
            if (database != null && connection.tables().schemas().isEmpty()) {
                new MongoCatalog(exchange, database, List.of(), connection.masking(), json)
                        .requireDatabase(connection.access().contains(Permission.INSERT));
            }
            return new MongoAccount(exchange, connection, database, json).examine();
        });
    }

    @Override
    public List<WriteProbe> probeReadPath(ConnectionSpec connection, Deadline deadline) {
        return runner.run(
                deadline, exchange -> new MongoAccount(exchange, connection, database(connection, null), json).probe());
    }

    @Override
    public void close() {
        runner.close();
    }

    private <T> T onPrimary(Approved request, BiFunction<MongoCall, MongoWrite, T> use) {
        TableName target = target(request);
        return runner.run(request.deadline(), exchange -> {
            exchange.requirePrimary();
            MongoCall call = new MongoCall(exchange, request, target, json);
            return call.masked(masked -> use.apply(call, MongoWrite.of(call, masked)));
        });
    }

    private static Value planOfWrite(MongoCall call, MongoWrite write) {
        BsonDocument command = write.commandToPlan();
        call.requireTarget();
        return MongoPlans.of(call, command, false);
    }

    private static TableName target(Approved request) {
        String database = database(request.connection(), request.schema());
        if (database == null) {
            throw MongoCatalog.noDatabase();
        }
        return new TableName(database, request.operation(MongoOperation.class).collection());
    }

    /** A URL often ends in {@code /admin} only to say where the account is kept. */
    private static @Nullable String database(ConnectionSpec connection, @Nullable String schema) {
        if (schema != null) {
            return Namespaces.database(schema);
        }
        String inUrl = connection.endpoint().database();
        return inUrl.isEmpty() || Namespaces.isInternalDatabase(inUrl) ? null : Namespaces.database(inUrl);
    }
}
