package dev.sluice.adapter.document.mongo;

import static dev.sluice.adapter.document.mongo.CollectionUnion.collectionOf;
import static dev.sluice.adapter.document.mongo.MongoReports.number;
import static dev.sluice.adapter.document.mongo.MongoReports.part;
import static dev.sluice.adapter.document.mongo.MongoReports.text;

import dev.sluice.application.health.DuplicateIndexes;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** The sizes and indexes of all open collections, as rows for health checks. */
final class CollectionReports {
    private static final int MOST_SIZED = 200;
    /** All that an index can have which makes it do more than find documents. */
    private static final List<String> DUTIES = List.of("unique", "expireAfterSeconds");

    private final MongoExchange exchange;
    private final Supplier<List<TableName>> collections;
    private @Nullable List<BsonDocument> indexes;
    private boolean sizedAll;

    CollectionReports(MongoExchange exchange, Supplier<List<TableName>> collections) {
        this.exchange = exchange;
        this.collections = collections;
    }

    /** A size makes the server open each of the collection's files, so only those with the most documents get one. */
    List<Value.Obj> sizes() {
        List<TableName> sized = collections.get();
        sizedAll = sized.size() <= MOST_SIZED;
        if (!sizedAll) {
            sized = documentsIn(sized).entrySet().stream()
                    .sorted(Map.Entry.<TableName, Long>comparingByValue().reversed())
                    .limit(MOST_SIZED)
                    .map(Map.Entry::getKey)
                    .toList();
        }
        return ofEach(sized, "{$collStats: {storageStats: {}}}", """
                {$group: {_id: null, documents: {$sum: "$storageStats.count"}, data: {$sum: "$storageStats.size"},
                  indexes: {$sum: "$storageStats.totalIndexSize"}, disk: {$sum: "$storageStats.storageSize"}}}""").stream()
                .map(sizes -> Check.about(collectionOf(sizes))
                        .put("documents", number(sizes, "documents"))
                        .put("bytes", number(sizes, "data") + number(sizes, "indexes"))
                        .put("index_bytes", number(sizes, "indexes"))
                        .put("disk_bytes", number(sizes, "disk") + number(sizes, "indexes"))
                        .build())
                .toList();
    }

    boolean sizedAll() {
        return sizedAll;
    }

    List<DuplicateIndexes.Shape> shapes() {
        return indexes().stream()
                .map(index -> {
                    BsonDocument key = part(part(index, "spec"), "key");
                    BsonDocument kind = part(index, "spec").clone();
                    Stream.of("v", "key", "name", "ns", "background", "unique").forEach(kind::remove);
                    return new DuplicateIndexes.Shape(
                            collectionOf(index),
                            text(index, "_id"),
                            key.entrySet().stream()
                                    .map(field -> field.getKey() + " "
                                            + (field.getValue() instanceof BsonNumber order
                                                    ? order.doubleValue() > 0
                                                    : field.getValue()))
                                    .toList(),
                            kind.toJson(),
                            key.values().stream().allMatch(BsonValue::isNumber),
                            hasDuty(index) ? DuplicateIndexes.Duty.CONSTRAINT : DuplicateIndexes.Duty.NONE,
                            drop(index));
                })
                .toList();
    }

    List<Value.Obj> unusedIndexes() {
        List<BsonDocument> unused = indexes().stream()
                .filter(index -> number(index, "uses") == 0 && !hasDuty(index))
                .toList();
        Map<TableName, Long> documents = documentsIn(
                unused.stream().map(CollectionUnion::collectionOf).distinct().toList());
        return unused.stream()
                .map(index -> Check.about(collectionOf(index))
                        .put("index", text(index, "_id"))
                        .put("documents", documents.get(collectionOf(index)))
                        .put(Check.FIX, drop(index))
                        .build())
                .toList();
    }

    private Map<TableName, Long> documentsIn(List<TableName> names) {
        return ofEach(names, "{$collStats: {count: {}}}", "{$group: {_id: null, documents: {$sum: '$count'}}}").stream()
                .collect(Collectors.toMap(CollectionUnion::collectionOf, count -> number(count, "documents")));
    }

    /** A sharded collection gives a row for each shard. */
    private List<BsonDocument> indexes() {
        if (indexes == null) {
            indexes = ofEach(
                    collections.get(),
                    "{$indexStats: {}}",
                    "{$group: {_id: '$name', spec: {$first: '$spec'}, uses: {$sum: '$accesses.ops'}}}");
        }
        return indexes;
    }

    private List<BsonDocument> ofEach(List<TableName> names, String source, String summary) {
        List<BsonDocument> stages = List.of(BsonDocument.parse(source), BsonDocument.parse(summary));
        return CollectionUnion.of(exchange, names).stream()
                .flatMap(union -> MongoReports.orRefusal(() -> union.rows(stages)).stream())
                .toList();
    }

    private static boolean hasDuty(BsonDocument index) {
        BsonDocument spec = part(index, "spec");
        return text(index, "_id").equals("_id_")
                || DUTIES.stream()
                        .anyMatch(duty -> spec.containsKey(duty) && !BsonBoolean.FALSE.equals(spec.get(duty)));
    }

    private static String drop(BsonDocument index) {
        return new BsonDocument("op", new BsonString("drop_index"))
                .append("name", index.get("_id"))
                .toJson();
    }
}
