package dev.sluice.adapter.document.mongo;

import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.mask.CredentialTables;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bson.BsonDocument;
import org.bson.BsonInt32;

/** Takes one call's samples of fields. Those of plain collections can share their round trips. */
final class FieldSampler {
    /**
     * Inside a union a collection cannot be read backwards, but ObjectIds start with the time. With no text among its
     * bounds, the index gives this order whatever its collation.
     */
    private static final BsonDocument ONLY_OBJECT_IDS = BsonDocument.parse("{$match: {_id: {$type: 'objectId'}}}");

    private static final BsonDocument NEWEST_FIRST = BsonDocument.parse("{$sort: {_id: -1}}");

    private final MongoExchange exchange;
    private final CollectionInfo info;
    private final Masking masking;
    private final Map<TableName, FieldSample> takenAhead = new HashMap<>();

    FieldSampler(MongoExchange exchange, CollectionInfo info, Masking masking) {
        this.exchange = exchange;
        this.info = info;
        this.masking = masking;
    }

    /** What {@link #expect} took, or else a sample of its own. */
    FieldSample plain(TableName collection, int fromEachEnd) {
        FieldSample ready = takenAhead.remove(collection);
        return ready != null ? ready : alone(collection, masking, fromEachEnd, true);
    }

    FieldSample alone(TableName collection, Masking own, int fromEachEnd, boolean reversible) {
        FieldSample sample = new FieldSample(own, collection);
        var _ = CollectionInfo.ifAuthorized(() -> sample.take(exchange, fromEachEnd, reversible));
        return sample;
    }

    /** A store of sessions has the cookie as its {@code _id}. Only a document tells it from the sessions of a conference. */
    List<Column> sessionFields(TableName collection) {
        if (masking.isOff() || !CredentialTables.isNamedSessions(collection)) {
            return List.of();
        }
        List<TableDetail.ColumnDetail> fields =
                alone(collection, masking, 1, true).fields();
        boolean textId = fields.stream()
                .anyMatch(field ->
                        field.column().name().equals("_id") && field.type().contains("string"));
        return fields.stream()
                .map(TableDetail.ColumnDetail::column)
                .filter(field ->
                        !field.name().contains(".") && (textId || !field.name().equals("_id")))
                .toList();
    }

    /** Samples plain collections together. If the server refuses one, or its documents are huge, each is read alone. */
    void expect(List<TableName> collections, int fromEachEnd) {
        BsonDocument limit = new BsonDocument("$limit", new BsonInt32(fromEachEnd));
        for (CollectionUnion union : CollectionUnion.of(exchange, collections)) {
            Map<TableName, FieldSample> samples = new HashMap<>();
            union.collections().forEach(name -> samples.put(name, new FieldSample(masking, name)));
            if (fill(samples, union, List.of(limit)) && addNewest(samples, limit, fromEachEnd)) {
                takenAhead.putAll(samples);
            }
        }
    }

    private boolean addNewest(Map<TableName, FieldSample> samples, BsonDocument limit, int count) {
        List<TableName> longer = samples.keySet().stream()
                .filter(name -> sampleOf(name, samples).size() == count)
                .toList();
        info.expectOptions(longer);
        // A clustered collection has no index of _id, and some versions would read all of it for this order.
        List<TableName> byId = longer.stream()
                .filter(name -> sampleOf(name, samples).hasOnlyObjectIds()
                        && !info.options(name).containsKey("clusteredIndex"))
                .toList();
        if (!byId.isEmpty()
                && !fill(samples, new CollectionUnion(exchange, byId), List.of(ONLY_OBJECT_IDS, NEWEST_FIRST, limit))) {
            return false;
        }
        longer.stream()
                .filter(name -> !byId.contains(name))
                .forEach(name -> CollectionInfo.ifAuthorized(
                        () -> sampleOf(name, samples).takeNewest(exchange, count)));
        return true;
    }

    private static boolean fill(Map<TableName, FieldSample> samples, CollectionUnion union, List<BsonDocument> stages) {
        return CollectionInfo.unlessRefused(() -> {
                    union.stream(
                            stages, (name, reader) -> sampleOf(name, samples).add(reader));
                    return samples.values().stream().allMatch(FieldSample::hasRoom);
                })
                .orElse(false);
    }

    private static FieldSample sampleOf(TableName collection, Map<TableName, FieldSample> samples) {
        return Objects.requireNonNull(samples.get(collection));
    }
}
