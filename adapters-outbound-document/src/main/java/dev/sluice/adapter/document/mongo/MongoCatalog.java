package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Check;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.document.mongo.Namespaces;
import dev.sluice.domain.document.mongo.ViewPipeline;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Derivation;
import dev.sluice.domain.guard.DerivedKeys;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.Nearest;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** Databases, collections and views, with the fields of a sample. */
final class MongoCatalog implements Catalog {
    /** MongoDB has no catalog of sizes, and opens a collection's files for its size. A longer listing goes without. */
    private static final int MOST_SIZED = 200;

    private static final int DESCRIBED_SAMPLE = 50;
    private static final int SEARCHED_SAMPLE = 10;
    private static final int LONGEST_SAMPLED_DOCUMENT = 20_000;

    private final MongoExchange exchange;
    private final CollectionInfo info;
    private final @Nullable String database;
    private final List<String> covered;
    private final Masking masking;
    private final Json json;
    private final FieldSampler sampler;

    /** {@code covered}: the databases that listings draw on; empty for all that the account can see. */
    MongoCatalog(MongoExchange exchange, @Nullable String database, List<String> covered, Masking masking, Json json) {
        this.json = json;
        this.exchange = exchange;
        this.info = new CollectionInfo(exchange);
        this.database = database;
        this.covered = covered;
        this.masking = masking;
        this.sampler = new FieldSampler(exchange, info, masking);
    }

    static Refusal noDatabase() {
        return Code.BAD_ARGUMENT.refusal(
                "This connection has no default database. Name one with schema; db_schema lists them.");
    }

    /**
     * The server takes any name for a database, and makes it at the first write.
     *
     * @param mayBeNew whether to let a name pass that resembles no other
     */
    void requireDatabase(boolean mayBeNew) {
        String wanted = Objects.requireNonNull(database);
        List<String> names = CollectionInfo.ifAuthorized(info::databaseNames).orElse(List.of(wanted));
        List<String> nearest = Nearest.to(wanted, names, name -> name);
        if (names.contains(wanted) || (mayBeNew && nearest.isEmpty())) {
            return;
        }
        String hint = names.isEmpty()
                ? ""
                : (nearest.isEmpty() ? " Some that it has: " : " Nearest names: ")
                        + String.join(
                                ", ",
                                (nearest.isEmpty() ? names : nearest)
                                        .stream().limit(5).toList()) + ".";
        throw Code.BAD_ARGUMENT.refusal("The server has no database " + wanted + " that the account can see." + hint
                + " If it is meant to be new, it will exist after its first write.");
    }

    @Override
    public CatalogFacts facts(Set<TableName> names) {
        Map<TableName, List<CatalogFacts.Table>> tables = new HashMap<>();
        Map<TableName, Derivation> views = new HashMap<>();
        Set<TableName> asked = new HashSet<>(names);
        info.expectSummaries(names.stream().map(this::qualified).toList());
        for (Deque<TableName> open = new ArrayDeque<>(names); !open.isEmpty(); ) {
            TableName name = open.remove();
            TableName full = qualified(name);
            info.kind(full).ifPresent(kind -> {
                boolean view = kind.equals("view");
                tables.put(
                        name,
                        List.of(new CatalogFacts.Table(
                                full, false, view ? List.of() : sampler.sessionFields(full), List.of())));
                if (view) {
                    Derivation derivation =
                            ViewPipeline.of(full, wholeDocuments().document(info.options(full)));
                    views.put(name, derivation);
                    derivation.reads().stream().filter(asked::add).forEach(open::add);
                }
            });
        }
        return new CatalogFacts(database, tables).withDerivations(views);
    }

    @Override
    public List<String> storedKeys(KeyLook look, Predicate<String> counts) {
        TableName collection = qualified(look.table());
        return new SiblingKeys(exchange, masking, collection, look)
                .list(info.kind(collection).filter("collection"::equals).isPresent(), counts);
    }

    @Override
    public List<Check> healthChecks(ConnectionSpec connection) {
        Supplier<List<String>> databases =
                () -> covered.isEmpty() ? MongoReports.orRefusal(info::databaseNames) : covered;
        Supplier<List<TableName>> open = () -> MongoReports.orRefusal(this::tablesWithoutEstimates).stream()
                .filter(table ->
                        table.kind().equals("collection") && connection.tables().permits(table.name()))
                .map(TableSummary::name)
                .toList();
        return new MongoChecks(
                        new MongoReports(exchange),
                        new OperationReports(exchange, databases),
                        new CollectionReports(exchange, open))
                .all();
    }

    @Override
    public List<Value.Obj> sample(TableName table, List<Column> columns, int most) {
        List<Value.Obj> documents = new ArrayList<>();
        FromBson values = new FromBson(json, LONGEST_SAMPLED_DOCUMENT, masking);
        var _ = CollectionInfo.ifAuthorized(() -> {
            exchange.stream(
                    qualified(table),
                    collection ->
                            collection.find(exchange.session).limit(most).maxTime(exchange.millisLeft(), MILLISECONDS),
                    reader -> documents.add((Value.Obj) values.read(reader)));
            return documents;
        });
        return documents;
    }

    private FromBson wholeDocuments() {
        return new FromBson(json, Integer.MAX_VALUE, Masking.OFF);
    }

    @Override
    public Overview overview() {
        return ServerOverview.of(exchange, database);
    }

    @Override
    public List<TableSummary> tables() {
        List<TableSummary> tables = tablesWithoutEstimates();
        if (tables.size() > MOST_SIZED) {
            return tables;
        }
        info.expectStatistics(plain(tables));
        return tables.stream().map(table -> sized(table, statistics(table))).toList();
    }

    @Override
    public List<TableSummary> tablesWithoutEstimates() {
        Stream<String> names = covered.isEmpty()
                ? info.databaseNames().stream()
                : covered.stream().map(Namespaces::database);
        return names.flatMap(name -> info.list(name).stream()).toList();
    }

    @Override
    public boolean samplesColumns() {
        return true;
    }

    /** A view's sample could take as long as its pipeline, so a search leaves views out. */
    @Override
    public List<ColumnMatch> columnsMatching(List<Glob> patterns) {
        List<ColumnMatch> matches = new ArrayList<>();
        List<TableSummary> tables = tablesWithoutEstimates().stream()
                .filter(table -> !isView(table))
                .toList();
        for (List<TableSummary> batch : tables.stream()
                .gather(Gatherers.windowFixed(CollectionUnion.AT_ONCE))
                .toList()) {
            sampler.expect(plain(batch), SEARCHED_SAMPLE);
            for (TableSummary table : batch) {
                sample(table, SEARCHED_SAMPLE).fields().stream()
                        .filter(field ->
                                Glob.anyMatches(patterns, field.column().name()))
                        .forEach(field -> matches.add(
                                new ColumnMatch(table.name(), field.column().name(), field.type(), null)));
            }
        }
        return matches;
    }

    @Override
    public void prepareToDescribe(List<TableName> tables) {
        List<TableName> names = tables.stream().map(this::qualified).toList();
        info.expectSummaries(names);
        info.expectOptions(names);
        List<TableName> plain = plain(
                names.stream().flatMap(name -> info.summary(name).stream()).toList());
        info.expectStatistics(plain);
        sampler.expect(plain, DESCRIBED_SAMPLE);
    }

    @Override
    public Optional<TableDetail> describe(TableName name) {
        return info.summary(qualified(name)).map(this::detail);
    }

    @Override
    public MongoStructure whole() {
        return new MongoStructure(exchange, this::tablesWithoutEstimates, wholeDocuments());
    }

    private TableDetail detail(TableSummary table) {
        CollectionInfo.Statistics statistics = statistics(table);
        FieldSample sample = sample(table, DESCRIBED_SAMPLE);
        BsonDocument options = info.options(table.name());
        Fields extras =
                new Fields().put("index_bytes", statistics.indexBytes()).put("sampled_documents", sample.size());
        if (options.containsKey("capped")) {
            extras.put("capped", true);
        }
        List<TableDetail.Index> indexes = isView(table)
                ? List.of()
                : CollectionInfo.ifAuthorized(() -> exchange.indexes(table.name())).orElse(List.of()).stream()
                        .map(MongoStructure::index)
                        .toList();
        return new TableDetail(
                sized(table, statistics),
                sample.fields(),
                table.kind().equals("collection") ? List.of("_id") : List.of(),
                indexes,
                List.of(),
                whole().validator(options),
                extras.build(),
                MongoStructure.definition(options));
    }

    private static List<TableName> plain(List<TableSummary> tables) {
        return tables.stream()
                .filter(table -> table.kind().equals("collection"))
                .map(TableSummary::name)
                .toList();
    }

    private FieldSample sample(TableSummary table, int fromEachEnd) {
        if (table.kind().equals("collection")) {
            return sampler.plain(table.name(), fromEachEnd);
        }
        Masking own = isView(table) ? DerivedKeys.added(masking, facts(Set.of(table.name()))) : masking;
        return sampler.alone(table.name(), own, fromEachEnd, false);
    }

    private CollectionInfo.Statistics statistics(TableSummary table) {
        return isView(table) ? CollectionInfo.Statistics.UNKNOWN : info.statistics(table.name());
    }

    private static boolean isView(TableSummary table) {
        return table.kind().equals("view");
    }

    private static TableSummary sized(TableSummary table, CollectionInfo.Statistics statistics) {
        return new TableSummary(table.name(), table.kind(), statistics.documents(), statistics.bytes(), null);
    }

    private TableName qualified(TableName name) {
        String schema = name.schema() == null ? database : Namespaces.database(name.schema());
        if (schema == null) {
            throw noDatabase();
        }
        return new TableName(schema, name.name());
    }
}
