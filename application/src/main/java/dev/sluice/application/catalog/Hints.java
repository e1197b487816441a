package dev.sluice.application.catalog;

import dev.sluice.application.port.UnknownName;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.name.TableName;
import java.util.Set;

public final class Hints {
    private Hints() {}

    public static String forUnknown(
            UnknownName unknown, ConnectionSpec connection, Set<TableName> namedTables, Catalog catalog) {
        return "";
    }
}
