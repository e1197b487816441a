package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.TableDetail.Clause;
import dev.sluice.application.port.out.TableDetail.Index;
import dev.sluice.application.port.out.WholeSchema;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** What collections declare: options, validators and indexes. Fields are not among it, for a sample of them proves nothing. */
final class MongoStructure implements WholeSchema {
    /** Said already, or a matter of how and when the index was built. */
    private static final Set<String> NO_INDEX_OPTIONS = Set.of(
            "v", "ns", "key", "name", "unique", "sparse", "background", "textIndexVersion", "2dsphereIndexVersion");

    private static final Set<String> NO_COLLECTION_OPTIONS = Set.of("validator", "viewOn", "pipeline");

    /** A server states these only once they have been set, even to the default. */
    private static final BsonDocument DEFAULT_OPTIONS =
            BsonDocument.parse("{validationLevel: 'strict', validationAction: 'error'}");

    private final MongoExchange exchange;
    private final Supplier<List<TableSummary>> listing;
    private final FromBson values;
    private final Set<String> unseen = new HashSet<>();

    MongoStructure(MongoExchange exchange, Supplier<List<TableSummary>> listing, FromBson values) {
        this.exchange = exchange;
        this.listing = listing;
        this.values = values;
    }

    /** Indexes cost a round trip for each collection: MongoDB has no catalog of them. */
    @Override
    public List<TableDetail> tables() {
        Map<String, Map<String, BsonDocument>> options = new HashMap<>();
        return listing.get().stream()
                .map(table -> detail(
                        table,
                        options.computeIfAbsent(
                                        Objects.requireNonNull(table.name().schema()), this::optionsIn)
                                .getOrDefault(table.name().name(), new BsonDocument())))
                .toList();
    }

    /** Known once {@link #tables} has met a refusal. */
    @Override
    public Set<String> unseenKinds() {
        return unseen;
    }

    private Map<String, BsonDocument> optionsIn(String database) {
        Map<String, BsonDocument> options = new HashMap<>();
        orUnseen(
                        List.of("check", "options"),
                        () -> exchange.database(database)
                                .listCollections(exchange.session, BsonDocument.class)
                                .maxTime(exchange.millisLeft(), MILLISECONDS)
                                .into(new ArrayList<>()))
                .forEach(listed -> options.put(
                        listed.getString("name").getValue(), listed.getDocument("options", new BsonDocument())));
        return options;
    }

    private List<BsonDocument> orUnseen(List<String> kinds, Supplier<List<BsonDocument>> question) {
        return CollectionInfo.ifAuthorized(question).orElseGet(() -> {
            unseen.addAll(kinds);
            return List.of();
        });
    }

    private TableDetail detail(TableSummary table, BsonDocument options) {
        List<BsonDocument> indexes = table.kind().equals("view")
                ? List.of()
                : orUnseen(List.of("index"), () -> exchange.indexes(table.name()));
        List<Clause> clauses = new ArrayList<>(validator(options));
        for (Value.Field option : values.document(options).fields()) {
            if (!NO_COLLECTION_OPTIONS.contains(option.name())
                    && !Objects.equals(options.get(option.name()), DEFAULT_OPTIONS.get(option.name()))) {
                clauses.add(new Clause(Clause.Kind.OPTIONS, option.name(), option.value(), false));
            }
        }
        for (BsonDocument index : indexes) {
            List<Value.Field> own = values.document(index).fields().stream()
                    .filter(field -> !NO_INDEX_OPTIONS.contains(field.name()))
                    .toList();
            if (!own.isEmpty()) {
                clauses.add(new Clause(
                        Clause.Kind.OPTIONS, "index " + index.getString("name").getValue(), new Value.Obj(own), false));
            }
        }
        return new TableDetail(
                table,
                List.of(),
                List.of(),
                indexes.stream().map(MongoStructure::index).toList(),
                List.of(),
                clauses,
                Trees.EMPTY,
                definition(options));
    }

    /** A check for each property of a JSON schema and one for the rest, so that a masked property hides only its own values. */
    List<Clause> validator(BsonDocument options) {
        Value.Obj validator = values.document(options.getDocument("validator", new BsonDocument()));
        Value schema = validator.get("$jsonSchema");
        Value.Obj rest = schema == null
                ? validator
                : Trees.with(validator, "$jsonSchema", Trees.with(schema, "properties", null));
        return Stream.concat(
                        Stream.of(new Value.Field("validator", rest))
                                .filter(_ -> !rest.fields().isEmpty()),
                        Trees.fields(schema, "properties").stream()
                                .map(property -> new Value.Field("validator." + property.name(), property.value())))
                .map(part -> new Clause(Clause.Kind.CHECK, part.name(), part.value(), false))
                .toList();
    }

    static @Nullable String definition(BsonDocument options) {
        return options.get("viewOn") instanceof BsonString source
                ? new BsonDocument("viewOn", source)
                        .append("pipeline", options.getArray("pipeline", new BsonArray()))
                        .toJson()
                : null;
    }

    static Index index(BsonDocument index) {
        String name = index.getString("name").getValue();
        Map<String, String> orders = new LinkedHashMap<>();
        Set<String> kinds = new LinkedHashSet<>();
        index.getDocument("key").forEach((field, form) -> {
            if (form instanceof BsonString kind) {
                kinds.add(kind.getValue());
            }
            if (field.equals("_fts")) {
                index.getDocument("weights", new BsonDocument()).keySet().forEach(weighted -> orders.put(weighted, ""));
            } else if (!field.equals("_ftsx")) {
                orders.put(field, form instanceof BsonNumber order && order.doubleValue() < 0 ? " DESC" : "");
            }
        });
        for (List<String> option : List.of(
                List.of("sparse", "sparse"),
                List.of("partialFilterExpression", "partial"),
                List.of("expireAfterSeconds", "ttl"))) {
            if (isSet(index, option.getFirst())) {
                kinds.add(option.getLast());
            }
        }
        boolean unique = name.equals("_id_") || isSet(index, "unique");
        return new Index(
                name,
                List.copyOf(orders.keySet()),
                List.copyOf(orders.values()),
                unique,
                kinds.isEmpty() ? null : String.join(", ", kinds),
                null);
    }

    private static boolean isSet(BsonDocument index, String option) {
        return index.containsKey(option) && !BsonBoolean.FALSE.equals(index.get(option));
    }
}
