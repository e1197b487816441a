package dev.sluice.adapter.document.search;

import dev.sluice.adapter.document.search.Indices.Index;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Check;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.WholeSchema;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.document.search.IndexNames;
import dev.sluice.domain.document.search.Mapping;
import dev.sluice.domain.document.search.SearchGuard;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Indices, aliases and data streams as tables, and their mappings as columns. System indices are left out. */
final class SearchCatalog implements Catalog {
    private final SearchClient http;
    private final TableRules rules;
    private final Deadline deadline;
    private final IdentityHashMap<Value, Mapping> mappings = new IdentityHashMap<>();
    private final Map<String, List<Index>> resolved = new HashMap<>();
    private @Nullable List<Index> everything;
    private @Nullable Set<String> openIndices;

    SearchCatalog(SearchClient http, TableRules rules, Deadline deadline) {
        this.http = http;
        this.rules = rules;
        this.deadline = deadline;
    }

    /** The mapping says which fields are views or copies of others. */
    @Override
    public Optional<Set<String>> maskedFields(Masking masking, TableName index) {
        return Optional.of(SearchGuard.maskedFields(masking, facts(Set.of(index))));
    }

    @Override
    public CatalogFacts facts(Set<TableName> names) {
        Map<TableName, List<CatalogFacts.Table>> tables = new HashMap<>();
        IdentityHashMap<Mapping, List<Column>> columns = new IdentityHashMap<>();
        for (TableName name : names) {
            List<CatalogFacts.Table> found = new ArrayList<>();
            for (Index index : withMappings(name.name())) {
                List<Column> fields = columns.computeIfAbsent(
                        mapping(index),
                        mapping ->
                                mapping.fields().stream().map(mapping::column).toList());
                List<TableName> relatives = new ArrayList<>(index.relatives());
                if (index.definition().aliases().contains(name.name())) {
                    relatives.add(name);
                }
                found.add(new CatalogFacts.Table(
                        index.table(),
                        index.isSystem(),
                        fields,
                        relatives,
                        index.definition().toValue()));
            }
            tables.put(name, found);
        }
        return new CatalogFacts(null, tables);
    }

    @Override
    public List<String> storedKeys(KeyLook look, Predicate<String> counts) {
        Index newest = withMappings(look.table().name()).getLast();
        return new KeyTerms(http, deadline, look, mapping(newest)).list();
    }

    @Override
    public List<Check> healthChecks(ConnectionSpec connection) {
        return new SearchChecks(http, deadline, this::isOpen).all();
    }

    private boolean isOpen(String index) {
        if (!rules.restrictsTables()) {
            return !IndexNames.isSystem(index);
        }
        if (openIndices == null) {
            openIndices = open("*", false).stream()
                    .filter(each -> permitted(List.of(each)))
                    .map(Index::name)
                    .collect(Collectors.toSet());
        }
        return openIndices.contains(index);
    }

    @Override
    public Overview overview() {
        Fields facts = new Fields().put("version", SearchAccount.version(http, deadline));
        http.fetchIfAllowed("/_cluster/health?local=true", deadline)
                .ifPresent(health -> facts.put("health", Trees.at(health, "status"))
                        .put("nodes", Trees.at(health, "number_of_nodes")));
        return new Overview(facts.build(), Map.of());
    }

    @Override
    public List<TableSummary> tables() {
        return tables(IndexSize.of(http, "*", deadline));
    }

    @Override
    public List<TableSummary> tablesWithoutEstimates() {
        return tables(Map.of());
    }

    private List<TableSummary> tables(Map<String, IndexSize> sizes) {
        if (everything == null) {
            everything = open("*", false);
        }
        return byName(everything).entrySet().stream()
                .map(entry -> summary(entry.getKey(), entry.getValue(), sizes))
                .toList();
    }

    /** The indices behind each name that may be listed. */
    private Map<String, List<Index>> byName(List<Index> indices) {
        Map<String, List<Index>> byName = new TreeMap<>();
        for (Index index : indices) {
            Stream.concat(Stream.of(index.table().name()), index.definition().aliases().stream())
                    .forEach(name ->
                            byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(index));
        }
        byName.entrySet().removeIf(entry -> IndexNames.isSystem(entry.getKey()) || !permitted(entry.getValue()));
        return byName;
    }

    /** Behind an alias or a data stream, the options are those of the last index by name, which is as a rule the newest. */
    @Override
    public WholeSchema whole() {
        return () -> byName(open("*", true)).entrySet().stream()
                .map(named -> new TableDetail(
                        summary(named.getKey(), named.getValue(), Map.of()),
                        columns(named.getValue()),
                        List.of(),
                        List.of(),
                        List.of(),
                        MappingOptions.of(
                                named.getValue().getLast().definition().mappings()),
                        Trees.EMPTY,
                        null))
                .toList();
    }

    @Override
    public List<ColumnMatch> columnsMatching(List<Glob> patterns) {
        Set<ColumnMatch> matches = new LinkedHashSet<>();
        for (Index index : open("*", true)) {
            for (Mapping.Field field :
                    permitted(List.of(index)) ? mapping(index).fields() : List.<Mapping.Field>of()) {
                if (Glob.anyMatches(patterns, field.path())) {
                    matches.add(new ColumnMatch(index.table(), field.path(), field.type(), null));
                }
            }
        }
        return List.copyOf(matches);
    }

    @Override
    public Optional<TableDetail> describe(TableName table) {
        String name = table.toString();
        List<Index> indices = IndexNames.isSystem(name) ? List.of() : open(name, true);
        if (indices.isEmpty() || !permitted(indices)) {
            return Optional.empty();
        }
        TableSummary summary = summary(name, indices, IndexSize.of(http, name, deadline));
        List<String> names = indices.stream().map(Index::name).toList();
        Fields extras = names.equals(List.of(name))
                ? new Fields().putUnlessEmpty("aliases", permittedAliases(indices.getFirst()))
                : new Fields().putUnlessEmpty("indices", names);
        return Optional.of(new TableDetail(
                summary, columns(indices), List.of(), List.of(), List.of(), List.of(), extras.build(), null));
    }

    @Override
    public List<Value.Obj> sample(TableName index, List<Column> columns, int most) {
        Value reply = http.fetchIfAllowed(
                        HttpRoutes.path(index.name(), "/_search?track_total_hits=false&size=" + most), deadline)
                .orElse(null);
        return Trees.items(reply, "hits", "hits").stream()
                .map(hit -> new Value.Obj(Trees.fields(hit, "_source")))
                .toList();
    }

    /** Where indices disagree on a field's type, all the types are given. */
    private List<TableDetail.ColumnDetail> columns(List<Index> indices) {
        Map<String, TableDetail.ColumnDetail> columns = new LinkedHashMap<>();
        Map<String, Set<String>> types = new HashMap<>();
        for (Mapping mapping : indices.stream().map(this::mapping).distinct().toList()) {
            for (Mapping.Field field : mapping.fields()) {
                Set<String> seen = types.computeIfAbsent(field.path(), _ -> new TreeSet<>());
                seen.add(field.type());
                columns.put(
                        field.path(),
                        new TableDetail.ColumnDetail(
                                mapping.column(field), String.join(" or ", seen), null, null, origin(mapping, field)));
            }
        }
        return List.copyOf(columns.values());
    }

    private static @Nullable String origin(Mapping mapping, Mapping.Field field) {
        if (field.isAlias()) {
            return "alias of " + field.sameAs();
        }
        List<String> sources = mapping.copiedFrom(field.path());
        return sources.isEmpty() ? null : "copied from " + String.join(", ", sources);
    }

    private static TableSummary summary(String name, List<Index> indices, Map<String, IndexSize> sizes) {
        Index first = indices.getFirst();
        String kind;
        if (name.equals(first.name())) {
            kind = "index";
        } else if (name.equals(first.dataStream())) {
            kind = "data stream";
        } else {
            kind = name.contains("*") ? "pattern" : "alias";
        }
        // An alias may filter, so its indices' sizes are not its own.
        List<IndexSize> known = indices.stream()
                .flatMap(index -> Stream.ofNullable(sizes.get(index.name())))
                .toList();
        return kind.equals("alias") || known.isEmpty()
                ? new TableSummary(TableName.of(name), kind, null, null, null)
                : new TableSummary(
                        TableName.of(name),
                        kind,
                        known.stream().mapToLong(IndexSize::rows).sum(),
                        known.stream().mapToLong(IndexSize::bytes).sum(),
                        null);
    }

    /** A call asks once, though it finds an index, describes it and works out what is masked in it. */
    private List<Index> withMappings(String target) {
        return resolved.computeIfAbsent(target, _ -> Indices.resolve(http, target, true, deadline));
    }

    private List<Index> open(String target, boolean withMappings) {
        return (withMappings ? withMappings(target) : Indices.resolve(http, target, false, deadline))
                .stream().filter(index -> !index.isSystem()).toList();
    }

    /** The pipeline filters a listing by name, and cannot see which indices are behind an alias. */
    private boolean permitted(List<Index> indices) {
        return indices.stream().allMatch(index -> rules.permits(index.table(), index.relatives()));
    }

    private List<String> permittedAliases(Index index) {
        return index.definition().aliases().stream()
                .filter(alias -> rules.permits(index.table(), List.of(TableName.of(alias))))
                .toList();
    }

    private Mapping mapping(Index index) {
        return mappings.computeIfAbsent(index.definition().mappings(), Mapping::new);
    }
}
