package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoIterable;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.document.mongo.ExtendedJson;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bson.BsonBinaryReader;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonReader;
import org.bson.BsonType;
import org.jspecify.annotations.Nullable;

/**
 * The field paths and types in a collection's oldest and newest documents. No value is read. Keys can be data too, as in
 * a map from addresses to scores: those that do not look like a field's name, or come in great numbers, show as a star.
 */
final class FieldSample {
    private static final int MOST_BYTES = 16 << 20;
    private static final int MOST_FIELDS = 2_000;
    private static final int MOST_NESTED_KEYS = 60;
    private static final int DEEPEST = 12;
    private static final String ANY_KEY = "*";
    private static final Pattern NAME = Pattern.compile("(?!(.*?[0-9]){5})[\\p{L}_$@][\\p{L}\\p{M}\\p{N}_ -]{0,63}");

    private static final class Node {
        final Set<BsonType> types = EnumSet.noneOf(BsonType.class);
        final Set<BsonType> elementTypes = EnumSet.noneOf(BsonType.class);
        final Map<String, Node> children = new LinkedHashMap<>();
    }

    private final Masking masking;
    private final TableName collection;
    private final Node root = new Node();
    private int documents;
    private int nodes;
    private long bytes;

    FieldSample(Masking masking, TableName collection) {
        this.masking = masking;
        this.collection = collection;
    }

    /** Only a plain collection can be read from its end. */
    FieldSample take(MongoExchange exchange, int fromEachEnd, boolean reversible) {
        read(exchange, fromEachEnd, null);
        return reversible && documents == fromEachEnd ? takeNewest(exchange, fromEachEnd) : this;
    }

    FieldSample takeNewest(MongoExchange exchange, int count) {
        read(exchange, count, new BsonDocument("$natural", new BsonInt32(-1)));
        return this;
    }

    /** Adds the first documents that these stages give. */
    FieldSample take(MongoExchange exchange, List<BsonDocument> stages) {
        read(
                exchange,
                visited -> visited.aggregate(exchange.session, stages).maxTime(exchange.millisLeft(), MILLISECONDS));
        return this;
    }

    /** Adds the document at which the reader stands, and says whether there is room for another. */
    boolean add(BsonReader reader) {
        BsonBinaryReader binary = (BsonBinaryReader) reader;
        int start = binary.getBsonInput().getPosition();
        visit(reader, root, 0);
        documents++;
        bytes += binary.getBsonInput().getPosition() - start;
        return hasRoom();
    }

    boolean hasRoom() {
        return bytes < MOST_BYTES;
    }

    boolean hasOnlyObjectIds() {
        Node id = root.children.get("_id");
        return id != null && id.types.equals(Set.of(BsonType.OBJECT_ID));
    }

    long size() {
        return documents;
    }

    List<TableDetail.ColumnDetail> fields() {
        List<TableDetail.ColumnDetail> fields = new ArrayList<>();
        root.children.forEach((key, node) -> list(key, key, node, fields));
        return fields;
    }

    private void read(MongoExchange exchange, int count, @Nullable BsonDocument order) {
        read(
                exchange,
                visited -> visited.find(exchange.session)
                        .sort(order)
                        .limit(count)
                        .maxTime(exchange.millisLeft(), MILLISECONDS));
    }

    private void read(
            MongoExchange exchange, Function<MongoCollection<StreamingCodec>, MongoIterable<StreamingCodec>> query) {
        exchange.stream(collection, query, this::add);
    }

    private void visit(BsonReader reader, Node node, int depth) {
        BsonType type = reader.getCurrentBsonType();
        if (!type.isContainer() || depth > DEEPEST) {
            reader.skipValue();
        } else if (type == BsonType.ARRAY) {
            reader.readStartArray();
            while (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
                node.elementTypes.add(reader.getCurrentBsonType());
                visit(reader, node, depth + 1);
            }
            reader.readEndArray();
        } else {
            reader.readStartDocument();
            while (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
                Node child = child(node, reader.readName());
                child.types.add(reader.getCurrentBsonType());
                visit(reader, child, depth + 1);
            }
            reader.readEndDocument();
        }
    }

    private Node child(Node parent, String key) {
        Node known = parent.children.get(key);
        if (known != null) {
            return known;
        }
        boolean named =
                nodes < MOST_FIELDS && key.length() <= 64 && NAME.matcher(key).matches();
        return parent.children.computeIfAbsent(named ? key : ANY_KEY, _ -> {
            nodes++;
            return new Node();
        });
    }

    private void list(String path, String key, Node node, List<TableDetail.ColumnDetail> fields) {
        List<String> types = node.types.stream().map(type -> label(type, node)).toList();
        List<Column.Kind> kinds = types.stream()
                .filter(type -> !type.equals("null"))
                .map(ExtendedJson::kindOfType)
                .distinct()
                .toList();
        Column.Kind kind = kinds.size() == 1 ? kinds.getFirst() : Column.Kind.OTHER;
        fields.add(new TableDetail.ColumnDetail(new Column(path, kind), String.join("|", types), null, null, null));
        // The keys inside a masked field are part of its value.
        if (masking.masksKey(collection, path, new Column(key, kind))) {
            return;
        }
        if (node.children.size() > MOST_NESTED_KEYS) {
            Node any = new Node();
            node.children.values().forEach(child -> any.types.addAll(child.types));
            list(path + "." + ANY_KEY, ANY_KEY, any, fields);
        } else {
            node.children.forEach((name, child) -> list(path + "." + name, name, child, fields));
        }
    }

    private static String label(BsonType type, Node node) {
        return type == BsonType.ARRAY && !node.elementTypes.isEmpty()
                ? node.elementTypes.stream().map(FieldSample::alias).collect(Collectors.joining("|", "array<", ">"))
                : alias(type);
    }

    /** The name that {@code $type} takes. */
    private static String alias(BsonType type) {
        return switch (type) {
            case DOCUMENT -> "object";
            case BINARY -> "binData";
            case OBJECT_ID -> "objectId";
            case BOOLEAN -> "bool";
            case DATE_TIME -> "date";
            case REGULAR_EXPRESSION -> "regex";
            case DB_POINTER -> "dbPointer";
            case JAVASCRIPT_WITH_SCOPE -> "javascriptWithScope";
            case INT32 -> "int";
            case INT64 -> "long";
            case DECIMAL128 -> "decimal";
            case MIN_KEY -> "minKey";
            case MAX_KEY -> "maxKey";
            case DOUBLE, STRING, ARRAY, UNDEFINED, NULL, JAVASCRIPT, SYMBOL, TIMESTAMP, END_OF_DOCUMENT ->
                type.name().toLowerCase(Locale.ROOT);
        };
    }
}
