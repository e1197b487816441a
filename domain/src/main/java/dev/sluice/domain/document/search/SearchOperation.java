package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.mask.KeysUnknown;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A judged search. What is sent depends on the mappings that it was judged on, so the store asks for it with them. */
public final class SearchOperation implements Operation {
    /** The answer's list. Each item is a stored document, with what the server says of it under keys such as these. */
    public static final String DOCUMENTS = "documents";

    public static final String AGGREGATIONS = "aggregations";
    /** The answer's list in place of documents, while a histogram is paged. */
    public static final String BUCKETS = "buckets";

    public static final String FETCHED = "_fields";
    public static final String HIGHLIGHTS = "_highlight";
    public static final String INNER_HITS = "_inner_hits";

    private final List<TableName> targets;
    private final Value.Obj body;
    private final boolean explain;
    private final Json json;
    private final Set<TableName> tables;

    /**
     * A search, ready to send.
     *
     * @param indices what to put in the path, not yet encoded
     * @param judged the indices that the path stood for when it was judged; empty if it is their own names
     * @param notes what the answer must say of how the body was read
     */
    public record Prepared(String indices, List<String> judged, Value.Obj body, List<String> notes) {}

    SearchOperation(List<TableName> targets, Value.Obj body, boolean explain, Json json) {
        BodyReader reader = new BodyReader(SearchedFields.unmasked());
        this.targets = targets;
        this.body = reader.read(body);
        this.explain = explain;
        this.json = json;
        this.tables = new LinkedHashSet<>(targets);
        targets.forEach(target -> tables.addAll(IndexNames.spelledOutIn(target)));
        tables.addAll(reader.lookups());
    }

    public boolean explain() {
        return explain;
    }

    @Override
    public RequiredAccess needs() {
        return RequiredAccess.toRead(tables);
    }

    /** Any field may be an alias or a copy of a masked one, and any pattern may reach a system index. */
    @Override
    public Set<TableName> factsWanted(Masking masking) {
        return masking.isOff() && targets.stream().noneMatch(IndexNames::isPattern) ? Set.of() : needs().tables();
    }

    @Override
    public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
        for (TableName name : tables) {
            if (!IndexNames.isPattern(name) && facts.resolve(name).stream().anyMatch(CatalogFacts.Table::system)) {
                throw IndexNames.closed(name.name());
            }
        }
        if (masking.isOff()) {
            return MaskPlan.BY_KEY;
        }
        SearchedFields fields = new SearchedFields(masking, facts);
        BodyReader reader = new BodyReader(fields);
        try {
            var _ = reader.read(body);
        } catch (Refusal refusal) {
            throw fields.keyed.assumed().isEmpty()
                    ? refusal
                    : new KeysUnknown(fields.keyed.assumed(), refusal.getMessage());
        }
        if (Value.strings(body).anyMatch("_source"::equals)) {
            fields.keyed.assumeAll();
        }
        if (!fields.keyed.assumed().isEmpty()) {
            throw new KeysUnknown(fields.keyed.assumed(), "The search reads values whose keys may name secrets.");
        }
        return new HitMasks(fields, masking, json, reader.fetchesHidden(), reader.buckets());
    }

    /** A name that the catalog was asked about and found nothing open for. Nothing was judged of it, so it is not sent. */
    public Optional<TableName> unknown(CatalogFacts facts) {
        Predicate<TableName> missing = name -> facts.tables().containsKey(name)
                && resolved(List.of(name), facts, false).isEmpty();
        return tables.stream()
                .filter(missing)
                .filter(name -> !IndexNames.isPattern(name) || targets.stream().allMatch(missing))
                .findFirst();
    }

    public Prepared prepare(Masking masking, CatalogFacts facts) {
        SearchedFields fields = new SearchedFields(masking, facts);
        BodyReader reader = new BodyReader(fields);
        Value.Obj safe = reader.read(body);
        List<String> notes = new ArrayList<>(fields.misspellings(body));
        if (reader.narrowed()) {
            notes.add("Masked and flattened fields were left out of the fields searched or highlighted.");
        }
        List<String> names = targets.stream().map(TableName::name).toList();
        List<String> judged = indices(resolved(targets, facts, false));
        Stream<String> closed = indices(resolved(targets, facts, true)).stream().map(index -> "-" + index);
        return new Prepared(
                Stream.concat(names.stream(), closed).collect(Collectors.joining(",")),
                judged.equals(names) ? List.of() : judged,
                safe,
                notes);
    }

    private static List<CatalogFacts.Table> resolved(Collection<TableName> names, CatalogFacts facts, boolean system) {
        return names.stream()
                .flatMap(name -> facts.resolve(name).stream())
                .filter(table -> table.system() == system)
                .toList();
    }

    private static List<String> indices(List<CatalogFacts.Table> tables) {
        return tables.stream()
                .map(table -> IndexDefinition.of(table).index())
                .distinct()
                .toList();
    }
}
