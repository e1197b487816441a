package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.sql.SqlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Whether the account that may make a write may also take it back. */
final class UndoGrants {
    private UndoGrants() {}

    static void requireWritable(List<Effect> effects, ImageReader images) throws NotKept {
        Map<ImagedTable, Set<String>> needed = new LinkedHashMap<>();
        for (Effect effect : effects) {
            ImagedTable table = images.table(effect.table());
            Set<String> privileges = needed.computeIfAbsent(table, _ -> new TreeSet<>());
            switch (effect.change()) {
                case INSERT -> privileges.add("DELETE");
                case DELETE -> privileges.add("INSERT");
                case UPDATE -> {
                    // Otherwise the undo sets only what the write set, for which a grant on those columns is enough.
                    if (effect.cascade() || setsColumnsByItself(table)) {
                        privileges.add("UPDATE");
                    }
                }
                default -> {}
            }
        }
        for (Map.Entry<ImagedTable, Set<String>> table : needed.entrySet()) {
            List<String> lacking = images.forms.lacking(table.getKey().name(), table.getValue(), images.tables.inquiry);
            if (!lacking.isEmpty()) {
                throw NotKept.about(
                        table.getKey().shape, "The account lacks " + String.join(" and ", lacking) + " on %s.");
            }
        }
    }

    /** Before an undo deletes a new row, it must see that no later child would go with it. */
    static void requireChildrenReadable(List<Effect> effects, ImageReader images) throws NotKept {
        for (Effect effect : effects) {
            TableShape parent = images.tables.shape(effect.table());
            if (effect.change() == Effect.Change.INSERT
                    && images.tables.referencing(parent).stream()
                            .anyMatch(key -> key.onDelete() != ForeignKey.Reaction.NONE && !isReadable(key, images))) {
                throw NotKept.about(parent, "Deleting from %s cascades to rows that the account cannot read.");
            }
        }
    }

    private static boolean setsColumnsByItself(ImagedTable table) {
        return table.hasTriggersOn(Effect.Change.UPDATE)
                || !table.writable(List.copyOf(table.shape.computedColumns())).isEmpty();
    }

    private static boolean isReadable(ForeignKey key, ImageReader images) {
        String columns = key.columns().stream().map(images.tables::quoted).collect(Collectors.joining(", "));
        SqlText query = SqlText.of("SELECT " + columns + " FROM " + images.tables.quoted(key.child()) + " WHERE 1 = 0");
        return images.tables.inquiry.attempt(query, Rows.NONE).isEmpty()
                && !images.tables.shape(key.child()).hasRowSecurity();
    }
}
