package dev.sluice.domain.guard;

import dev.sluice.domain.name.TableName;
import java.util.Optional;
import java.util.regex.Pattern;

/** How catalog facts list the columns that have a constant default: under a name of their own, beside the table's. */
public final class ConstantDefaults {
    private static final String SUFFIX = "(defaults)";

    /** Stands for every table. */
    public static final TableName OF_ALL = TableName.of(SUFFIX);

    /** As {@code 'x'::text}, {@code md5('x')} and {@code 1234} are. An empty text, an empty object and zero tell nothing. */
    private static final Pattern CONSTANT =
            Pattern.compile("(?i)(?!nextval)[\\w(]*+['\"][^'\\p{L}\\p{N}]*+[\\p{L}\\p{N}]|[(-]*+[0.]*+[1-9]");

    private ConstantDefaults() {}

    public static boolean holdsValue(String defaultSql) {
        return CONSTANT.matcher(defaultSql).lookingAt();
    }

    /** The name that asks for one table's. */
    public static TableName of(TableName table) {
        return new TableName(table.schema(), table.name() + SUFFIX);
    }

    public static boolean areAskedBy(TableName name) {
        return name.name().endsWith(SUFFIX);
    }

    /** The table whose defaults this name asks for, if it asks for those of one. */
    public static Optional<TableName> tableOf(TableName name) {
        return areAskedBy(name) && !name.equals(OF_ALL)
                ? Optional.of(new TableName(
                        name.schema(), name.name().substring(0, name.name().length() - SUFFIX.length())))
                : Optional.empty();
    }
}
