package dev.sluice.adapter.redis;

import dev.sluice.adapter.common.link.Waiting;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Servers;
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
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.redis.CommandSpec.Use;
import dev.sluice.domain.redis.KeyNames;
import dev.sluice.domain.redis.MaskedKeys;
import dev.sluice.domain.redis.PatternDelete;
import dev.sluice.domain.redis.RedisOperation;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One Redis connection. Redis has no read-only mode, so reads and writes share their links. */
final class RedisStore implements Store, Undoer {

    private final Servers servers;

    /**
     * Keeps a write from slipping between another call's look at a value and its use of it. WATCH would do that for all
     * clients, but a read-only account may not use it.
     */
    private final ReadWriteLock values = new ReentrantReadWriteLock();

    RedisStore(ConnectionSpec connection, Password password) {
        this.servers = new Servers(connection, password);
    }

    @Override
    public <T> T withCatalog(
            ConnectionSpec connection,
            @Nullable String schema,
            boolean onlySchema,
            Deadline deadline,
            Function<Catalog, T> use) {
        try (RedisSession session = session(connection, schema, deadline)) {
            return use.apply(new RedisCatalog(session, connection, onlySchema));
        }
    }

    @Override
    public void read(Approved request, Sink sink) {
        RedisOperation operation = request.operation(RedisOperation.class);
        boolean looksFirst = !(operation instanceof RedisOperation.Run run)
                || run.command().spec().use() == Use.SLICES;
        var _ = with(request, sink, looksFirst ? values.readLock() : null, call -> {
            switch (operation) {
                case RedisOperation.Page page -> new Pages(call).page(page.key());
                case RedisOperation.Run run -> new Reads(call).read(run.command());
                case PatternDelete _ ->
                    throw Code.STATEMENT_REFUSED.refusal("This writes, and cannot run on the read path.");
            }
            return call;
        });
    }

    @Override
    public Preview preview(Approved request) {
        if (request.operation(RedisOperation.class) instanceof PatternDelete delete) {
            return with(
                    request,
                    request.scratchSink(),
                    values.readLock(),
                    call -> new MatchingKeys(call, servers, delete).preview());
        }
        Command command = writeIn(request);
        if (command.sessionEnd().isPresent()) {
            return with(request, request.scratchSink(), null, call -> new ClientKill(call, command).preview());
        }
        return with(
                request,
                request.scratchSink(),
                values.readLock(),
                call -> new Writes(call, servers, command).preview());
    }

    @Override
    public OptionalLong write(Approved request, Sink sink) {
        if (request.operation(RedisOperation.class) instanceof PatternDelete delete) {
            return with(request, sink, values.writeLock(), call -> new MatchingKeys(call, servers, delete).write());
        }
        Command command = writeIn(request);
        if (command.sessionEnd().isPresent()) {
            return with(request, sink, null, call -> new ClientKill(call, command).write());
        }
        return with(request, sink, values.writeLock(), call -> new Writes(call, servers, command).write());
    }

    @Override
    public Optional<Undoer> undoer() {
        return Optional.of(this);
    }

    @Override
    public Operation sampling(TableName key) {
        return new RedisOperation.Page(Bytes.of(key.name()));
    }

    @Override
    public Preview preview(Approved request, byte[] images) {
        KeyJournal journal = KeyJournal.decode(images);
        return with(
                request, request.scratchSink(), values.readLock(), call -> new KeyRestoration(call, journal).preview());
    }

    @Override
    public OptionalLong restore(Approved request, byte[] images, Sink sink) {
        KeyJournal journal = KeyJournal.decode(images);
        return with(request, sink, values.writeLock(), call -> new KeyRestoration(call, journal).restore());
    }

    @Override
    public boolean rollsBack() {
        return false;
    }

    @Override
    public void connect(ConnectionSpec connection, Deadline deadline) {
        try (RedisSession session = firstDatabase(connection, deadline)) {
            session.greeting();
        }
    }

    @Override
    public AccountReport examine(ConnectionSpec connection, Deadline deadline) {
        try (RedisSession session = firstDatabase(connection, deadline)) {
            return new RedisAccount(session, connection).examine();
        }
    }

    @Override
    public List<WriteProbe> probeReadPath(ConnectionSpec connection, Deadline deadline) {
        try (RedisSession session = firstDatabase(connection, deadline)) {
            return new RedisAccount(session, connection).probe();
        }
    }

    @Override
    public void close() {
        servers.close();
    }

    private static Command writeIn(Approved request) {
        if (request.operation(RedisOperation.class) instanceof RedisOperation.Run run
                && run.needs().writes()) {
            return run.command();
        }
        throw Code.WRONG_TOOL.refusal("This only reads. Use "
                + Tool.DB_QUERY.counterpartFor(request.connection()).label() + ".");
    }

    /** The lock is taken before any link, or its holder could wait for a link whose holder waits for it. */
    private <T> T with(Approved request, Sink sink, @Nullable Lock lock, Function<RedisCall, T> work) {
        if (lock != null) {
            Waiting.until(lock::tryLock, request.deadline());
        }
        try (RedisSession session = session(request.connection(), request.schema(), request.deadline())) {
            T result =
                    work.apply(new RedisCall(new MaskedKeys(request.connection().masking()), request, session, sink));
            if (session.hasSkipped()) {
                sink.incomplete("An element over 1 MiB is shown only by its size.");
            }
            return result;
        } finally {
            if (lock != null) {
                lock.unlock();
            }
        }
    }

    private RedisSession firstDatabase(ConnectionSpec connection, Deadline deadline) {
        return session(connection, connection.tables().schemaFor(null), deadline);
    }

    private RedisSession session(ConnectionSpec connection, @Nullable String schema, Deadline deadline) {
        String inUrl = connection.endpoint().database();
        return servers.session(KeyNames.database(schema != null ? schema : inUrl.isEmpty() ? "0" : inUrl), deadline);
    }
}
