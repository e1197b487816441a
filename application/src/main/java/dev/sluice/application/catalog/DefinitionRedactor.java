package dev.sluice.application.catalog;

import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.StoredSql;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps masked values and denied tables out of the code in one table's description: defaults, indexes, a view's query. */
final class DefinitionRedactor {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]+");

    private final VisibleCatalog visible;
    private final Masking masking;
    private final TableName table;
    private final Set<String> masked;

    DefinitionRedactor(VisibleCatalog visible, TableDetail detail, List<TableName> relatives) {
        this.visible = visible;
        this.masking = visible.connection().masking();
        this.table = detail.summary().name();
        List<Column> columns =
                detail.columns().stream().map(TableDetail.ColumnDetail::column).toList();
        this.masked = MaskedColumns.of(
                visible.connection(),
                visible.unfiltered(),
                new CatalogFacts.Table(table, false, columns, relatives),
                visible.facts(Set.of(table)));
    }

    boolean masks(Column column) {
        return masked.contains(column.name());
    }

    /** A type such as {@code enum('a', 'b')} lists every value that the column can hold. */
    static String withoutMembers(String type) {
        int members = type.indexOf("('");
        return members < 0 ? type : type.substring(0, members);
    }

    /** The code, less its literals if it mentions anything masked: one of them could be that column's value. */
    @Nullable
    String code(@Nullable String code) {
        if (code == null || !mentionsMasked(code)) {
            return code;
        }
        return visible.speaksSql() ? new StoredSql(visible.unfiltered().dialect(), code).withoutLiterals() : Value.MASK;
    }

    /** A part of an index's or a partitioning's key: a column, or in SQL an expression. */
    @Nullable
    String nameOrCode(String part) {
        return visible.speaksSql() && !masked.contains(part) ? code(part) : part;
    }

    private boolean mentionsMasked(String code) {
        return masked.stream().anyMatch(code::contains)
                || WORD.matcher(code).results().anyMatch(word -> masking.mayMask(word.group()));
    }

    /** Whether a view's query names only tables that the caller may see. What cannot be read counts as denied. */
    boolean showsEveryTableIn(String definition) {
        if (!visible.speaksSql()) {
            return !visible.rules().restrictsTables();
        }
        if (!visible.rules().restrictsAnything()) {
            return true;
        }
        return new StoredSql(visible.unfiltered().dialect(), definition)
                .tablesReadBy(table)
                .map(named -> visible.hidden(named).isEmpty())
                .orElse(false);
    }
}
