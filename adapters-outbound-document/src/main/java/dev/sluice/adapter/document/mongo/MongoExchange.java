package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.ClientSessionOptions;
import com.mongodb.MongoException;
import com.mongodb.MongoExecutionTimeoutException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.TransactionOptions;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.MongoIterable;
import com.mongodb.client.model.Collation;
import com.mongodb.connection.ClusterConnectionMode;
import com.mongodb.connection.ServerDescription;
import com.mongodb.connection.ServerType;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonReader;
import org.bson.BsonString;
import org.bson.codecs.configuration.CodecRegistries;
import org.jspecify.annotations.Nullable;

/** One call's session on the server. Whatever the call leaves running there ends with it. */
final class MongoExchange implements AutoCloseable {
    private static final int KILL_MILLIS = 1_000;

    /** The wire version of 5.0, the first to read from a snapshot outside a transaction. */
    private static final int FIRST_WITH_SNAPSHOTS = 13;

    final ClientOpener.Dialed dialed;
    final Progress progress;
    final ClientSession session;

    private ReadPreference readPreference;
    private boolean fromSnapshot;
    private long mostMillis = Long.MAX_VALUE;

    MongoExchange(ClientOpener.Dialed dialed, Progress progress) {
        this.dialed = dialed;
        this.progress = progress;
        this.readPreference = dialed.settings().getReadPreference();
        this.session = dialed.client()
                .startSession(
                        ClientSessionOptions.builder().causallyConsistent(false).build());
    }

    /** A write counts and checks where it will write. */
    void usePrimary() {
        readPreference = ReadPreference.primary();
    }

    void requirePrimary() {
        if (isBoundToSecondary()) {
            throw Code.UNAVAILABLE.refusal(
                    "This server is a secondary, and takes no writes. Nothing was changed. A person can"
                            + " add replicaSet to the URL, so that Sluice finds the primary.");
        }
        usePrimary();
    }

    boolean isStandalone() {
        return servers().stream().anyMatch(server -> server.getType() == ServerType.STANDALONE);
    }

    boolean hasSnapshots() {
        return !isStandalone()
                && servers().stream().allMatch(server -> server.getMaxWireVersion() >= FIRST_WITH_SNAPSHOTS);
    }

    /** Says whether {@link #stream} is to see the data as it was at one moment. */
    void streamFromSnapshot(boolean wanted) {
        fromSnapshot = wanted;
    }

    void startTransaction() {
        session.startTransaction(TransactionOptions.builder()
                .readPreference(ReadPreference.primary())
                .readConcern(ReadConcern.LOCAL)
                .build());
    }

    List<ServerDescription> servers() {
        return dialed.client().getClusterDescription().getServerDescriptions().stream()
                .filter(ServerDescription::isOk)
                .toList();
    }

    BsonDocument hello() {
        return command("admin", new BsonDocument("isMaster", new BsonInt32(1)));
    }

    /** The driver's picture of the server can be some seconds old, so bad news is confirmed. */
    boolean isBoundToSecondary() {
        return dialed.settings().getClusterSettings().getMode() == ClusterConnectionMode.SINGLE
                && servers().stream().anyMatch(ServerDescription::isReplicaSetMember)
                && servers().stream().noneMatch(ServerDescription::isPrimary)
                && !hello().getBoolean("ismaster").getValue();
    }

    /** The server adds up the time of a cursor's batches against this. */
    int millisLeft() {
        return (int) Math.min(progress.deadline.remainingMillis(), mostMillis);
    }

    /** Holds a read to its own time limit, which can only shorten the call's time. As on the server, 0 sets none. */
    long within(long maxTimeMs, LongSupplier read) {
        if (maxTimeMs == 0 || maxTimeMs >= millisLeft()) {
            return read.getAsLong();
        }
        mostMillis = maxTimeMs;
        try {
            return read.getAsLong();
        } catch (MongoExecutionTimeoutException _) {
            throw Code.TIMEOUT.refusal("The query was stopped at its own maxTimeMS. Raise that, or narrow the query.");
        } finally {
            mostMillis = Long.MAX_VALUE;
        }
    }

    BsonDocument command(String database, BsonDocument command) {
        return database(database)
                .runCommand(
                        session,
                        command.append("maxTimeMS", new BsonInt32(millisLeft())),
                        readPreference,
                        BsonDocument.class);
    }

    MongoCollection<BsonDocument> collection(TableName name) {
        return database(Objects.requireNonNull(name.schema())).getCollection(name.name(), BsonDocument.class);
    }

    /**
     * Shows each result to the visitor straight from the reply's buffer, so a batch is never built in memory.
     *
     * @param visitor reads or skips one value, and says whether it wants another
     */
    void stream(
            TableName name,
            Function<MongoCollection<StreamingCodec>, MongoIterable<StreamingCodec>> query,
            Predicate<BsonReader> visitor) {
        StreamingCodec codec = new StreamingCodec(visitor);
        MongoCollection<BsonDocument> plain =
                fromSnapshot ? collection(name).withReadConcern(ReadConcern.SNAPSHOT) : collection(name);
        MongoCollection<StreamingCodec> visited = plain.withDocumentClass(StreamingCodec.class)
                .withCodecRegistry(
                        CodecRegistries.fromRegistries(CodecRegistries.fromCodecs(codec), plain.getCodecRegistry()));
        try (MongoCursor<StreamingCodec> cursor = query.apply(visited).cursor()) {
            while (codec.wantsMore() && cursor.hasNext()) {
                cursor.next();
            }
        }
    }

    /** The number of documents that the stages give. */
    long count(TableName name, List<BsonDocument> stages) {
        return count(name, stages, null);
    }

    long count(TableName name, List<BsonDocument> stages, @Nullable Collation collation) {
        List<BsonDocument> counting = new ArrayList<>(stages);
        counting.add(new BsonDocument("$count", new BsonString("n")));
        BsonDocument counted = collection(name)
                .aggregate(session, counting)
                .collation(collation)
                .maxTime(millisLeft(), MILLISECONDS)
                .first();
        return counted == null ? 0 : counted.getNumber("n").longValue();
    }

    List<BsonDocument> indexes(TableName name) {
        return collection(name)
                .listIndexes(session, BsonDocument.class)
                .maxTime(millisLeft(), MILLISECONDS)
                .into(new ArrayList<>());
    }

    MongoDatabase database(String name) {
        return dialed.client().getDatabase(name).withReadPreference(readPreference);
    }

    String version() {
        return command("admin", new BsonDocument("buildInfo", new BsonInt32(1)))
                .getString("version")
                .getValue();
    }

    /** Once time is up, closing the exchange does this instead. */
    void abortAnyTransaction() {
        if (session.hasActiveTransaction() && !progress.isOver()) {
            session.abortTransaction();
        }
    }

    @Override
    public void close() {
        if (progress.finish()) {
            kill();
            // Closing would try to abort a transaction again, over a link that may be stalled.
            Thread.currentThread().interrupt();
        }
        session.close();
    }

    /** Stops the session's operation, cursors and transaction. Any account may do this to its own sessions. */
    private void kill() {
        session.getServerSession().markDirty();
        BsonArray sessions = new BsonArray(List.of(session.getServerSession().getIdentifier()));
        try {
            database("admin")
                    .withTimeout(KILL_MILLIS, MILLISECONDS)
                    .runCommand(new BsonDocument("killSessions", sessions), readPreference, BsonDocument.class);
        } catch (MongoException unreachable) {
            // The server stops by itself at maxTimeMS.
        }
    }
}
