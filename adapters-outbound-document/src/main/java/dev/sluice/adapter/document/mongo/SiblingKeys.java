package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;

/** Lists the keys that stand beside values. Some documents say which fields have that shape, and the server gives all their keys. */
record SiblingKeys(MongoExchange exchange, Masking masking, TableName collection, KeyLook look) {
    private static final int SAMPLED = 50;

    /** The server looks through this many in some hundredths of a second, and sends only those of the shape. */
    private static final int SEARCHED = 100_000;

    private static final List<String> VALUE_TYPES = List.of("string", "object", "array", "binData");

    /** Only a plain collection can be read from its end. */
    List<String> list(boolean reversible, Predicate<String> counts) {
        String written = look.column().replaceFirst("^\\*", "");
        String path = written.isEmpty() ? "value" : written.replaceAll("\\.[0-9]+(?=\\.)", "");
        FieldSample sample = new FieldSample(masking, collection).take(exchange, SAMPLED, reversible);
        if (Stream.of(path.split("\\.", -1)).noneMatch(step -> step.isEmpty() || step.startsWith("$"))) {
            sample.take(exchange, ofShapeAt(path));
        }
        List<Column> fields =
                sample.fields().stream().map(TableDetail.ColumnDetail::column).toList();
        Glob wanted = new Glob(
                written.isEmpty() || written.equals(look.column())
                        ? look.column()
                        : "*" + written.substring(written.lastIndexOf('.') + 1));
        Set<String> rows = new LinkedHashSet<>();
        fields.stream()
                .flatMap(
                        value -> KeyValueShape.keyPathOf(fields, value)
                                .filter(key -> wanted.matches(key) || wanted.matches(value.name()))
                                .stream())
                .distinct()
                .forEach(key -> addKeys(key, counts, rows));
        return List.copyOf(rows);
    }

    /** Stages for documents that have a key and a value where the query names one of the two. */
    private List<BsonDocument> ofShapeAt(String path) {
        String parent = path.substring(0, path.lastIndexOf('.') + 1);
        String name = path.substring(parent.length());
        String value = KeyValueShape.namesValue(name) ? name : "value";
        List<BsonDocument> keys = KeyValueShape.keyNames(value).stream()
                .flatMap(key -> Stream.of(key, camelCase(key), camelCase("_" + key)))
                .distinct()
                .map(key -> typed(parent + key, List.of("string")))
                .toList();
        BsonDocument filter = typed(parent + value, VALUE_TYPES);
        if (!keys.isEmpty()) {
            filter.append("$or", new BsonArray(keys));
        }
        return List.of(
                new BsonDocument("$limit", new BsonInt32(SEARCHED)),
                new BsonDocument("$match", filter),
                new BsonDocument("$limit", new BsonInt32(SAMPLED)));
    }

    private static BsonDocument typed(String path, List<String> types) {
        return new BsonDocument(
                path,
                new BsonDocument(
                        "$type",
                        new BsonArray(types.stream().map(BsonString::new).toList())));
    }

    private static String camelCase(String name) {
        return Pattern.compile("_(.)")
                .matcher(name)
                .replaceAll(found -> found.group(1).toUpperCase(Locale.ROOT));
    }

    /** By a cursor, since the answer of {@code distinct} must fit in one document. */
    private void addKeys(String path, Predicate<String> counts, Set<String> rows) {
        exchange.collection(collection)
                .aggregate(
                        exchange.session,
                        List.of(new BsonDocument("$group", new BsonDocument("_id", new BsonString("$" + path)))))
                .maxTime(exchange.millisLeft(), MILLISECONDS)
                .forEach(group -> textsIn(group.getOrDefault("_id", BsonNull.VALUE))
                        .map(key -> KeyLook.sibling(path, key))
                        .filter(row -> rows.size() < look.kind().mostRows() && counts.test(row))
                        .forEach(rows::add));
    }

    private static Stream<String> textsIn(BsonValue value) {
        if (value.isArray()) {
            return value.asArray().stream().flatMap(SiblingKeys::textsIn);
        }
        return value instanceof BsonString text ? Stream.of(text.getValue()) : Stream.of();
    }
}
