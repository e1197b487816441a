package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what is masked inside a column. A SQL table's {@code definition} gives each dotted path there its kind.
 * An array is a step with no name, as in {@code logins..password}. */
final class NestedFields {
    private NestedFields() {}

    /** The origin of a composite column that has a masked field, at any depth. */
    static @Nullable Origin row(AnalysisContext context, CatalogFacts.Table table, Column column) {
        return column.kind() == Column.Kind.COMPOSITE ? row(context, table, column.name() + ".", "") : null;
    }

    private static @Nullable Origin row(AnalysisContext context, CatalogFacts.Table table, String prefix, String path) {
        List<ResultColumn> outputs = new ArrayList<>();
        List<Column> fields = under(context, table, prefix);
        if (!fields.isEmpty() && fields.stream().allMatch(field -> field.name().startsWith("."))) {
            Origin element = row(context, table, prefix + ".", path);
            return element == null ? null : element.inArray();
        }
        for (Column field : fields) {
            context.work().spend(fields.size());
            // A dot leads into another field, or is part of a quoted name.
            if (fields.stream()
                    .anyMatch(outer -> outer.kind() == Column.Kind.COMPOSITE
                            && field.name().startsWith(outer.name() + "."))) {
                continue;
            }
            String inner = path + field.name();
            Origin origin = context.masking().masksKey(null, inner, field)
                    ? new Origin(null, field.name(), false)
                    : field.kind() == Column.Kind.COMPOSITE
                            ? row(context, table, prefix + field.name() + ".", inner + ".")
                            : null;
            outputs.add(new ResultColumn(field.name(), origin, ResultColumn.Kind.STORED, false));
        }
        return Origin.ofRow(outputs);
    }

    /** Whether the engine lists here the terms of a full-text table with a masked column. Their order and counts tell too. */
    static boolean listsMaskedTerms(AnalysisContext context, CatalogFacts.Table table) {
        if (context.masking().isOff() || !FullText.listsTerms(context, table.columns())) {
            return false;
        }
        List<Column> sources = under(context, table, "term.");
        boolean masked = sources.isEmpty() || context.history().reshaped();
        for (TableName relative : table.relatives()) {
            masked |= sources.stream().anyMatch(source -> context.masking().masks(relative, source));
        }
        return masked;
    }

    private static List<Column> under(AnalysisContext context, CatalogFacts.Table table, String prefix) {
        List<Column> columns = new ArrayList<>();
        if (table.definition() instanceof Value.Obj(List<Value.Field> paths)) {
            context.work().spend(paths.size());
            for (Value.Field path : paths) {
                if (path.name().startsWith(prefix) && path.value() instanceof Value.Text(String kind)) {
                    columns.add(new Column(path.name().substring(prefix.length()), Column.Kind.valueOf(kind)));
                }
            }
        }
        return columns;
    }
}
