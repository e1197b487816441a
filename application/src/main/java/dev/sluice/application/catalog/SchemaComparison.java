package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.application.port.out.Sink;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.mask.SecretText;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code compare}. Whatever differs passes both connections' rules and redaction, and is then compared again.
 * Otherwise a caller who can change one schema could guess at a hidden literal in the other, and be told when they were right.
 */
public final class SchemaComparison {
    /** One of the two connections. Each is visited in turn, so that a failure is always that of one. */
    public interface Side {
        ConnectionSpec connection();

        <T> T withCatalog(Function<Catalog, T> use);

        /** Refuses unless every rule, a plug-in's too, lets the caller look at these tables. */
        void permit(List<TableName> tables, Function<Set<TableName>, CatalogFacts> facts);
    }

    /** One thing, as each side has it. At least one does. */
    private record Pair<T>(@Nullable T first, @Nullable T second) {
        T either() {
            return first != null ? first : Objects.requireNonNull(second);
        }

        Pair<T> map(UnaryOperator<T> change) {
            return new Pair<>(first == null ? null : change.apply(first), second == null ? null : change.apply(second));
        }
    }

    private record Changed(List<Pair<TableDetail>> tables, List<Pair<SchemaObject>> objects) {}

    private final Side first;
    private final Side second;
    private final Request request;

    public SchemaComparison(Side first, Side second, Request request) {
        this.first = first;
        this.second = second;
        this.request = request;
    }

    /** Puts one page of the answer into the sink, skipping the differences that earlier pages held. */
    public void answer(long offset, Sink sink) {
        SchemaSnapshot one = look(first, visible -> snapshot(first, visible));
        SchemaSnapshot other = look(second, visible -> snapshot(second, visible));
        checkTargets(one, other, sink);
        boolean paired = one.pairsWith(other);
        Set<String> unseen = new TreeSet<>(one.unseenKinds());
        unseen.addAll(other.unseenKinds());
        Differences differences = new Differences(
                Stream.of(one, other)
                        .flatMap(side -> Stream.ofNullable(side.defaultSchema()))
                        .collect(Collectors.toSet()),
                unseen);
        Changed all = pairs(paired ? one.relative() : one, paired ? other.relative() : other, unseen);
        Changed changed = new Changed(
                differing(all.tables(), differences, differences::parts),
                differing(all.objects(), differences, differences::parts));
        Changed passedSecond = look(second, visible -> redacted(changed, second, visible));
        List<Value.Arr> rows =
                look(first, visible -> rows(redacted(passedSecond, first, visible), differences, visible));

        ConnectionSpec connection = first.connection();
        SchemaPage page = new SchemaPage(sink, offset, connection.limits(), connection.masking());
        page.put(new Fields()
                .put(
                        "tables_in_both",
                        all.tables().stream().filter(SchemaComparison::inBoth).count())
                .put("difference_count", rows.size())
                .put(
                        "layout",
                        Value.texts(List.of(
                                "name",
                                "part",
                                connection.name(),
                                second.connection().name())))
                .build());
        page.note(
                "What either connection hides is not compared: closed tables, masked literals, and literals in routines and triggers.");
        if (!unseen.isEmpty()) {
            page.note("Not compared, because an account lacks the privilege to see them: " + String.join(", ", unseen)
                    + ".");
        }
        if (one.lacksCode() || other.lacksCode()) {
            page.note(
                    "Some views or routines were compared without their text, which a server withholds or which is not SQL.");
        }
        page.list("differences", rows.stream().map(row -> row.map(page::cell)));
    }

    private <T> T look(Side side, Function<VisibleCatalog, T> use) {
        return side.withCatalog(catalog -> use.apply(new VisibleCatalog(side.connection(), catalog, request.schema())));
    }

    private SchemaSnapshot snapshot(Side side, VisibleCatalog visible) {
        String target = request.target();
        TargetResolver.Found found = target == null ? null : new TargetResolver(visible).find(target);
        if (found != null) {
            side.permit(found.tables().stream().map(CatalogFacts.Table::name).toList(), visible::facts);
        }
        return SchemaSnapshot.of(visible, found);
    }

    private static boolean permits(Side side, List<TableName> tables, VisibleCatalog visible) {
        try {
            side.permit(tables, visible::facts);
            return true;
        } catch (Refusal refusal) {
            if (!refusal.code().isDecision()) {
                throw refusal;
            }
            return false;
        }
    }

    private void checkTargets(SchemaSnapshot one, SchemaSnapshot other, Sink sink) {
        List<String> missing = one.missing().entrySet().stream()
                .filter(name -> other.missing().containsKey(name.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        if (request.target() != null
                && Stream.of(one, other)
                        .allMatch(side ->
                                side.tables().isEmpty() && side.objects().isEmpty())) {
            throw Code.DATABASE_ERROR.refusal(
                    missing.isEmpty()
                            ? "compare covers only what a listing shows. Leave target out, or name one of those."
                            : missing.getFirst());
        }
        missing.forEach(sink::note);
    }

    private static Changed pairs(SchemaSnapshot one, SchemaSnapshot other, Set<String> unseen) {
        // A function, a procedure and a type may share a name.
        List<Pair<SchemaObject>> objects = pairs(
                one.objects(),
                other.objects(),
                object -> Arrays.asList(object.name(), object.isRoutine() ? object.kind() : null, object.arguments()));
        return new Changed(
                pairs(one.tables(), other.tables(), TableDetail::name),
                objects.stream()
                        .filter(pair -> !unseen.contains(pair.either().kind()))
                        .toList());
    }

    private static <T> List<Pair<T>> pairs(List<T> first, List<T> second, Function<T, Object> identity) {
        Map<Object, Pair<T>> pairs = new LinkedHashMap<>();
        first.forEach(it -> pairs.put(identity.apply(it), new Pair<>(it, null)));
        second.forEach(it ->
                pairs.merge(identity.apply(it), new Pair<>(null, it), (known, _) -> new Pair<>(known.first(), it)));
        return List.copyOf(pairs.values());
    }

    private static <T> List<Pair<T>> differing(
            List<Pair<T>> pairs, Differences differences, Function<T, List<Differences.Part>> parts) {
        return pairs.stream()
                .filter(pair -> pair.first() == null
                        || pair.second() == null
                        || !differences
                                .between(parts.apply(pair.first()), parts.apply(pair.second()))
                                .isEmpty())
                .toList();
    }

    /** What one connection leaves of both sides' versions. Of a table that only one side has, just the name is told. */
    private static Changed redacted(Changed changed, Side side, VisibleCatalog visible) {
        List<TableName> names = changed.tables().stream()
                .map(pair -> visible.placed(pair.either().name()))
                .toList();
        Set<TableName> closed = new HashSet<>(visible.hidden(Set.copyOf(names)));
        List<TableName> open =
                names.stream().filter(name -> !closed.contains(name)).toList();
        if (!permits(side, open, visible)) {
            open.stream().filter(name -> !permits(side, List.of(name), visible)).forEach(closed::add);
        }
        List<Pair<TableDetail>> tables = changed.tables().stream()
                .filter(pair -> !closed.contains(visible.placed(pair.either().name())))
                .toList();
        // One question for all, in place of one for each below.
        var _ = visible.facts(tables.stream()
                .filter(SchemaComparison::inBoth)
                .map(pair -> visible.placed(pair.either().name()))
                .collect(Collectors.toSet()));
        DefinitionRedactor redactor = new DefinitionRedactor(visible);
        return new Changed(
                tables.stream()
                        .map(pair -> inBoth(pair)
                                ? pair.map(table -> redactor.table(table, redactor.maskedColumns(table)))
                                : pair)
                        .toList(),
                changed.objects().stream()
                        .filter(pair -> visible.showsObject(pair.either().name()))
                        .map(SchemaComparison::sharingUsers)
                        .map(pair -> pair.map(redactor::object))
                        .toList());
    }

    private static boolean inBoth(Pair<?> pair) {
        return pair.first() != null && pair.second() != null;
    }

    /** A masked column on one side hides a type's values on both. */
    private static Pair<SchemaObject> sharingUsers(Pair<SchemaObject> pair) {
        Map<TableName, Set<String>> users = new HashMap<>();
        Stream.concat(Stream.ofNullable(pair.first()), Stream.ofNullable(pair.second()))
                .forEach(type -> type.usedBy()
                        .forEach((table, columns) -> users.computeIfAbsent(table, _ -> new HashSet<>())
                                .addAll(columns)));
        return pair.map(type -> new SchemaObject(
                type.name(), type.kind(), type.comment(), type.arguments(), type.traits(), type.definition(), users));
    }

    private List<Value.Arr> rows(Changed changed, Differences differences, VisibleCatalog visible) {
        Stream<Value.Arr> tables = changed.tables().stream()
                .sorted(Comparator.comparing(
                        pair -> visible.placed(pair.either().name()), visible.order()))
                .flatMap(pair -> rows(
                        visible.label(pair.either().name()),
                        pair.either().summary().kind(),
                        pair,
                        differences,
                        differences::parts));
        Stream<Value.Arr> objects = changed.objects().stream()
                .sorted(Comparator.comparing(pair -> pair.either().name().toString()))
                .flatMap(pair -> rows(
                        visible.label(pair.either().name())
                                + Objects.requireNonNullElse(pair.either().arguments(), ""),
                        pair.either().kind(),
                        pair,
                        differences,
                        differences::parts));
        return Stream.concat(tables, objects).toList();
    }

    private <T> Stream<Value.Arr> rows(
            String label,
            String kind,
            Pair<T> pair,
            Differences differences,
            Function<T, List<Differences.Part>> parts) {
        T one = pair.first();
        T other = pair.second();
        List<Differences.Difference> found = one == null || other == null
                ? List.of(new Differences.Difference(kind, Value.of(one != null), Value.of(other != null)))
                : differences.between(withoutSecrets(parts.apply(one)), withoutSecrets(parts.apply(other)));
        return found.stream()
                .map(it -> new Value.Arr(List.of(Value.of(label), Value.of(it.what()), it.first(), it.second())));
    }

    private List<Differences.Part> withoutSecrets(List<Differences.Part> parts) {
        SecretText one = new SecretText(first.connection().masking());
        SecretText other = new SecretText(second.connection().masking());
        return parts.stream()
                .map(part -> part.value() == null
                        ? part
                        : new Differences.Part(
                                part.what(), Trees.withTexts(part.value(), text -> one.mask(other.mask(text)))))
                .toList();
    }
}
