package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonReader;
import org.bson.BsonString;

/** Some collections of one database. Each answers only for itself, so their pipelines are joined to share a round trip. */
record CollectionUnion(MongoExchange exchange, List<TableName> collections) {
    static final int AT_ONCE = 100;

    private static final BsonDocument WRAP = BsonDocument.parse("{$replaceWith: {ns: null, document: '$$ROOT'}}");

    static List<CollectionUnion> of(MongoExchange exchange, List<TableName> names) {
        return names.stream()
                .collect(Collectors.groupingBy(name -> Objects.requireNonNull(name.schema())))
                .values()
                .stream()
                .flatMap(ofOneDatabase -> ofOneDatabase.stream().gather(Gatherers.windowFixed(AT_ONCE)))
                .map(batch -> new CollectionUnion(exchange, batch))
                .toList();
    }

    /** What the stages give on each collection. {@link #collectionOf} tells whose a row is. */
    List<BsonDocument> rows(List<BsonDocument> stages) {
        return exchange.collection(collections.getFirst())
                .aggregate(exchange.session, pipeline(stages))
                .batchSize(Integer.MAX_VALUE)
                .maxTime(exchange.millisLeft(), MILLISECONDS)
                .into(new ArrayList<>());
    }

    static TableName collectionOf(BsonDocument row) {
        return named(row.getString("ns").getValue());
    }

    /** Shows the visitor each document with its collection, as {@link MongoExchange#stream} does. */
    void stream(List<BsonDocument> stages, BiPredicate<TableName, BsonReader> visitor) {
        List<BsonDocument> wrapping = new ArrayList<>(stages);
        wrapping.add(WRAP);
        exchange.stream(
                collections.getFirst(),
                first -> first.aggregate(exchange.session, pipeline(wrapping))
                        .batchSize(Integer.MAX_VALUE)
                        .maxTime(exchange.millisLeft(), MILLISECONDS),
                reader -> {
                    reader.readStartDocument();
                    TableName collection = named(reader.readString("ns"));
                    reader.readName("document");
                    boolean more = visitor.test(collection, reader);
                    reader.readEndDocument();
                    return more;
                });
    }

    private List<BsonDocument> pipeline(List<BsonDocument> stages) {
        List<BsonDocument> pipeline = labelled(collections.getFirst(), stages);
        for (TableName next : collections.subList(1, collections.size())) {
            BsonDocument joined = new BsonDocument("coll", new BsonString(next.name()))
                    .append("pipeline", new BsonArray(labelled(next, stages)));
            pipeline.add(new BsonDocument("$unionWith", joined));
        }
        return pipeline;
    }

    private static List<BsonDocument> labelled(TableName collection, List<BsonDocument> stages) {
        List<BsonDocument> labelled = new ArrayList<>(stages);
        BsonDocument name = new BsonDocument("$literal", new BsonString(collection.toString()));
        labelled.add(new BsonDocument("$addFields", new BsonDocument("ns", name)));
        return labelled;
    }

    private static TableName named(String namespace) {
        String[] names = namespace.split("\\.", 2);
        return new TableName(names[0], names[1]);
    }
}
