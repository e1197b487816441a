package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoNodeIsRecoveringException;
import com.mongodb.MongoNotPrimaryException;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.document.mongo.Namespaces;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** What the server says about collections. An account with rights on single collections is told less, never refused. */
final class CollectionInfo {
    /** From the storage engine's own counters. */
    record Statistics(
            @Nullable Long documents,
            @Nullable Long bytes,
            @Nullable Long indexBytes) {
        static final Statistics UNKNOWN = new Statistics(null, null, null);
    }

    /** A sharded collection gives one row for each shard. */
    private static final List<BsonDocument> STATISTICS =
            List.of(BsonDocument.parse("{$collStats: {storageStats: {}}}"), BsonDocument.parse("""
                    {$group: {_id: null, documents: {$sum: "$storageStats.count"}, counted: {$max: "$storageStats.count"},
                              sized: {$max: "$storageStats.size"},
                              bytes: {$sum: "$storageStats.size"}, indexBytes: {$sum: "$storageStats.totalIndexSize"}}}"""));

    private static final int NOT_ON_A_VIEW = 166;

    private final MongoExchange exchange;

    CollectionInfo(MongoExchange exchange) {
        this.exchange = exchange;
    }

    static <T> Optional<T> ifAuthorized(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (MongoCommandException error) {
            if (Set.of(MongoErrors.UNAUTHORIZED, MongoErrors.NAMESPACE_NOT_FOUND, NOT_ON_A_VIEW)
                    .contains(error.getErrorCode())) {
                return Optional.empty();
            }
            throw error;
        }
    }

    static @Nullable Long number(BsonDocument document, String key) {
        return document.get(key) instanceof BsonNumber number ? number.longValue() : null;
    }

    /** False where the server will not say. */
    boolean isMissing(TableName name) {
        return kind(name).isEmpty();
    }

    /** Empty for a missing collection. One that the server will not speak of counts as plain. */
    Optional<String> kind(TableName name) {
        return ifAuthorized(() -> list(Objects.requireNonNull(name.schema()), name.name()).stream()
                        .findFirst()
                        .map(Catalog.TableSummary::kind))
                .orElse(Optional.of("collection"));
    }

    boolean isView(TableName name) {
        return kind(name).equals(Optional.of("view"));
    }

    List<BsonDocument> databases(boolean nameOnly) {
        BsonDocument command = new BsonDocument("listDatabases", new BsonInt32(1))
                .append("authorizedDatabases", BsonBoolean.TRUE)
                .append("nameOnly", BsonBoolean.valueOf(nameOnly));
        return exchange.command("admin", command).getArray("databases").stream()
                .map(BsonValue::asDocument)
                .filter(listed ->
                        !Namespaces.isInternalDatabase(listed.getString("name").getValue()))
                .toList();
    }

    List<String> databaseNames() {
        return databases(true).stream()
                .map(listed -> listed.getString("name").getValue())
                .toList();
    }

    /** The database's collections, or just the one of this name. */
    List<Catalog.TableSummary> list(String database, @Nullable String only) {
        // The driver offers authorizedCollections only without each collection's type.
        BsonDocument command = new BsonDocument("listCollections", new BsonInt32(1))
                .append("nameOnly", BsonBoolean.TRUE)
                .append("authorizedCollections", BsonBoolean.TRUE)
                .append("filter", only == null ? new BsonDocument() : new BsonDocument("name", new BsonString(only)))
                .append("cursor", new BsonDocument("batchSize", new BsonInt32(Integer.MAX_VALUE)));
        BsonDocument cursor = exchange.command(database, command).getDocument("cursor");
        if (cursor.getNumber("id").longValue() != 0) {
            throw Code.TOO_LARGE.refusal("The database has too many collections to list. Name one with target.");
        }
        return cursor.getArray("firstBatch").stream()
                .map(BsonValue::asDocument)
                .map(listed -> new Catalog.TableSummary(
                        new TableName(database, listed.getString("name").getValue()),
                        listed.getString("type").getValue(),
                        null,
                        null,
                        null))
                .filter(table -> !Namespaces.isInternalCollection(table.name().name()))
                .toList();
    }

    BsonDocument options(TableName name) {
        return ifAuthorized(() -> exchange.database(Objects.requireNonNull(name.schema()))
                        .listCollections(exchange.session, BsonDocument.class)
                        .filter(new BsonDocument("name", new BsonString(name.name())))
                        .maxTime(exchange.millisLeft(), MILLISECONDS)
                        .into(new ArrayList<>()))
                .flatMap(found -> found.stream().findFirst())
                .map(listed -> listed.getDocument("options", new BsonDocument()))
                .orElseGet(BsonDocument::new);
    }

    /**
     * MongoDB has deprecated the command for the stage. DocumentDB has the command, and the stage either not at all or
     * without {@code storageStats}. Nothing needs an estimate, so a server may refuse both.
     */
    Statistics statistics(TableName name) {
        return fromStage(name)
                .or(() -> unlessRefused(() -> exchange.command(
                                Objects.requireNonNull(name.schema()),
                                new BsonDocument("collStats", new BsonString(name.name()))))
                        .map(row -> new Statistics(
                                number(row, "count"), number(row, "size"), number(row, "totalIndexSize"))))
                .orElse(Statistics.UNKNOWN);
    }

    private static <T> Optional<T> unlessRefused(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (MongoNotPrimaryException | MongoNodeIsRecoveringException lost) {
            throw lost;
        } catch (MongoCommandException refused) {
            return Optional.empty();
        }
    }

    /** A time series has no count. */
    private Optional<Statistics> fromStage(TableName name) {
        return unlessRefused(() -> exchange.collection(name)
                        .aggregate(exchange.session, STATISTICS)
                        .maxTime(exchange.millisLeft(), MILLISECONDS)
                        .into(new ArrayList<>()))
                .flatMap(rows -> rows.stream().findFirst())
                .filter(row -> number(row, "sized") != null)
                .map(row -> new Statistics(
                        number(row, "counted") == null ? null : number(row, "documents"),
                        number(row, "bytes"),
                        number(row, "indexBytes")));
    }
}
