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
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonArray;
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

    // An instance remembers its answers, so it must not outlive a call, or be asked again after a write.
    private final Map<TableName, Optional<Catalog.TableSummary>> summaries = new HashMap<>();
    private final Map<TableName, BsonDocument> options = new HashMap<>();
    private final Map<TableName, Statistics> statistics = new HashMap<>();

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
        return ifAuthorized(() -> summary(name).map(Catalog.TableSummary::kind)).orElse(Optional.of("collection"));
    }

    boolean isView(TableName name) {
        return kind(name).equals(Optional.of("view"));
    }

    /** Whether it exists, and is neither a view nor a time series. */
    boolean isPlain(TableName name) {
        return summary(name).filter(table -> table.kind().equals("collection")).isPresent();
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

    Optional<Catalog.TableSummary> summary(TableName name) {
        return summaries.computeIfAbsent(
                name,
                _ -> list(Objects.requireNonNull(name.schema()), named(List.of(name))).stream()
                        .findFirst());
    }

    /** Looks these up together, so that {@link #summary} and {@link #kind} need not ask. */
    void expectSummaries(Collection<TableName> names) {
        if (names.size() < 2) {
            return;
        }
        byDatabase(names.stream().filter(name -> !summaries.containsKey(name)))
                .forEach((database, wanted) -> ifAuthorized(() -> list(database, named(wanted)))
                        .ifPresent(found -> {
                            wanted.forEach(name -> summaries.put(name, Optional.empty()));
                            found.forEach(table -> summaries.put(table.name(), Optional.of(table)));
                        }));
    }

    private static Map<String, List<TableName>> byDatabase(Stream<TableName> names) {
        return names.collect(Collectors.groupingBy(name -> Objects.requireNonNull(name.schema())));
    }

    /** Given one name as it is, the server looks at no other collection. */
    private static BsonDocument named(List<TableName> names) {
        List<BsonString> texts =
                names.stream().map(name -> new BsonString(name.name())).toList();
        return new BsonDocument(
                "name", texts.size() == 1 ? texts.getFirst() : new BsonDocument("$in", new BsonArray(texts)));
    }

    List<Catalog.TableSummary> list(String database) {
        return list(database, new BsonDocument());
    }

    private List<Catalog.TableSummary> list(String database, BsonDocument filter) {
        // The driver offers authorizedCollections only without each collection's type.
        BsonDocument command = new BsonDocument("listCollections", new BsonInt32(1))
                .append("nameOnly", BsonBoolean.TRUE)
                .append("authorizedCollections", BsonBoolean.TRUE)
                .append("filter", filter)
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
        expectOptions(List.of(name));
        return Objects.requireNonNull(options.get(name));
    }

    void expectOptions(List<TableName> names) {
        byDatabase(names.stream().filter(name -> !options.containsKey(name))).forEach((database, wanted) -> {
            List<BsonDocument> found = ifAuthorized(() -> exchange.database(database)
                            .listCollections(exchange.session, BsonDocument.class)
                            .filter(named(wanted))
                            .maxTime(exchange.millisLeft(), MILLISECONDS)
                            .into(new ArrayList<>()))
                    .orElseGet(ArrayList::new);
            wanted.forEach(name -> options.put(name, new BsonDocument()));
            found.forEach(listed -> options.put(
                    new TableName(database, listed.getString("name").getValue()),
                    listed.getDocument("options", new BsonDocument())));
        });
    }

    /** If the server refuses one of these plain collections, each is asked alone. */
    void expectStatistics(List<TableName> names) {
        for (CollectionUnion union : CollectionUnion.of(exchange, names)) {
            for (BsonDocument row : unlessRefused(() -> union.rows(STATISTICS)).orElse(List.of())) {
                statisticsIn(row).ifPresent(found -> statistics.put(CollectionUnion.collectionOf(row), found));
            }
        }
    }

    /**
     * MongoDB has deprecated the command for the stage. DocumentDB has the command, and the stage either not at all or
     * without {@code storageStats}. Nothing needs an estimate, so a server may refuse both.
     */
    Statistics statistics(TableName name) {
        return Optional.ofNullable(statistics.get(name))
                .or(() -> fromStage(name))
                .or(() -> unlessRefused(() -> exchange.command(
                                Objects.requireNonNull(name.schema()),
                                new BsonDocument("collStats", new BsonString(name.name()))))
                        .map(row -> new Statistics(
                                number(row, "count"), number(row, "size"), number(row, "totalIndexSize"))))
                .orElse(Statistics.UNKNOWN);
    }

    static <T> Optional<T> unlessRefused(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (MongoNotPrimaryException | MongoNodeIsRecoveringException lost) {
            throw lost;
        } catch (MongoCommandException refused) {
            return Optional.empty();
        }
    }

    private Optional<Statistics> fromStage(TableName name) {
        return unlessRefused(() -> exchange.collection(name)
                        .aggregate(exchange.session, STATISTICS)
                        .maxTime(exchange.millisLeft(), MILLISECONDS)
                        .into(new ArrayList<>()))
                .flatMap(rows -> rows.stream().findFirst())
                .flatMap(CollectionInfo::statisticsIn);
    }

    /** A time series has no count. */
    private static Optional<Statistics> statisticsIn(BsonDocument reply) {
        return Optional.of(reply)
                .filter(row -> number(row, "sized") != null)
                .map(row -> new Statistics(
                        number(row, "counted") == null ? null : number(row, "documents"),
                        number(row, "bytes"),
                        number(row, "indexBytes")));
    }
}
