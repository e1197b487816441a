package dev.sluice.application.catalog;

import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.TableDetail.Clause;
import dev.sluice.application.port.out.TableDetail.ColumnDetail;
import dev.sluice.application.port.out.TableDetail.ForeignKey;
import dev.sluice.application.port.out.TableDetail.Index;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes what the catalog says of a table, routine or type into what one connection may show of it. */
final class DefinitionRedactor {
    private final VisibleCatalog visible;

    DefinitionRedactor(VisibleCatalog visible) {
        this.visible = visible;
    }

    /** A type such as {@code enum('a', 'b')} lists every value that the column can hold. */
    static String withoutMembers(String type) {
        int members = type.indexOf("('");
        return members < 0 ? type : type.substring(0, members);
    }

    /** In a comparison the detail may be the other connection's, with columns that this one's table lacks. */
    Set<String> maskedColumns(TableDetail detail) {
        TableName name = visible.placed(detail.name());
        CatalogFacts facts = visible.holdsKeys() ? CatalogFacts.NONE : visible.facts(Set.of(name));
        List<CatalogFacts.Table> own = facts.resolve(name);
        CatalogFacts.Table table = new CatalogFacts.Table(
                name,
                false,
                detail.columns().stream().map(ColumnDetail::column).toList(),
                own.isEmpty() || !visible.speaksSql()
                        ? List.of()
                        : own.getFirst().relatives());
        Set<String> masked = new HashSet<>(MaskedColumns.of(visible.connection(), visible.unfiltered(), table, facts));
        if (visible.speaksSql()) {
            table.columns().stream()
                    .filter(column -> own.stream()
                            .flatMap(it -> it.columns().stream())
                            .noneMatch(it -> it.name().equals(column.name())))
                    .filter(column -> visible.connection().masking().masks(name, table.columns(), column))
                    .forEach(column -> masked.add(column.name()));
        }
        return masked;
    }

    TableDetail table(TableDetail detail, Set<String> masked) {
        CodeRedactor code = new CodeRedactor(visible, visible.placed(detail.name()), masked);
        Set<TableName> hidden =
                visible.hidden(detail.foreignKeys().stream().flatMap(this::ends).collect(Collectors.toSet()));
        return new TableDetail(
                detail.summary(),
                detail.columns().stream()
                        .map(column ->
                                column(column, masked.contains(column.column().name()), code))
                        .toList(),
                detail.primaryKey(),
                detail.indexes().stream()
                        .map(index -> new Index(
                                index.name(),
                                index.columns().stream()
                                        .map(code::nameOrExpression)
                                        .toList(),
                                index.orders(),
                                index.unique(),
                                ifAny(index.kind(), code::expression),
                                index.cardinality()))
                        .toList(),
                detail.foreignKeys().stream()
                        .filter(key -> ends(key).noneMatch(hidden::contains))
                        .toList(),
                detail.clauses().stream()
                        .map(clause -> new Clause(clause.kind(), clause.name(), code.clause(clause), clause.program()))
                        .toList(),
                detail.extras()
                        .map(extra -> extra.value() instanceof Value.Text(String text)
                                ? Value.of(code.nameOrExpression(text))
                                : extra.value()),
                ifAny(detail.definition(), code::view));
    }

    private Stream<TableName> ends(ForeignKey key) {
        return key.ends().map(visible::placed);
    }

    private static ColumnDetail column(ColumnDetail column, boolean masked, CodeRedactor code) {
        return new ColumnDetail(
                column.column(),
                masked ? withoutMembers(column.type()) : column.type(),
                column.nullable(),
                ifAny(column.defaultValue(), masked ? text -> maskedDefault(text, code) : code::expression),
                column.comment());
    }

    /** How a masked column is generated is structure. Any other default is one of its values. */
    private static String maskedDefault(String text, CodeRedactor code) {
        return text.startsWith("generated always as (") ? code.withoutLiterals(text) : Value.MASK;
    }

    SchemaObject object(SchemaObject object) {
        CodeRedactor code = new CodeRedactor(visible, visible.placed(object.name()), Set.of());
        // A table is a type too, so a signature can name one. A MySQL parameter can be an enum with its members.
        UnaryOperator<String> signature = text -> code.namesClosed(text)
                ? CodeRedactor.WITHHELD
                : text.contains("('") ? code.withoutLiterals(text) : text;
        UnaryOperator<String> definition = object.isRoutine()
                ? code::program
                : text -> holdsMaskedValues(object) ? code.withoutLiterals(text) : text;
        return new SchemaObject(
                object.name(),
                object.kind(),
                object.comment(),
                ifAny(object.arguments(), signature),
                ifAny(object.traits(), signature),
                ifAny(object.definition(), definition),
                object.usedBy());
    }

    private boolean holdsMaskedValues(SchemaObject type) {
        var _ = visible.facts(
                type.usedBy().keySet().stream().map(visible::placed).collect(Collectors.toSet()));
        return visible.connection().masking().mayMask(type.name().name())
                || type.usedBy().entrySet().stream()
                        .anyMatch(user -> CodeRedactor.maskedIn(visible, visible.placed(user.getKey())).stream()
                                .anyMatch(user.getValue()::contains));
    }

    private static @Nullable String ifAny(@Nullable String text, UnaryOperator<String> change) {
        return text == null ? null : change.apply(text);
    }
}
