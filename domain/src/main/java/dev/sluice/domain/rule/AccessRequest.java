package dev.sluice.domain.rule;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.name.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that is about to run on a connection, with all that a rule may want to know.
 *
 * @param request the tool and its arguments, as the caller gave them
 * @param schema the call's schema, else the connection's first; null for the database's default
 * @param needs what the guard found, and any more that the catalog or the data has shown. {@code db_list} and {@code
 *     db_schema} need read, on no table.
 * @param literals the strings in a write's text, decoded; none for any other tool
 * @param facts what the catalog says of the names that {@link Rule#factsWanted} gave
 */
public record AccessRequest(
        Requester requester,
        Request request,
        ConnectionSpec connection,
        @Nullable String schema,
        RequiredAccess needs,
        List<String> literals,
        CatalogFacts facts,
        Instant now) {

    /** Whether it is a write that is meant to last, and so no dry run or plan. */
    public boolean changesData() {
        return request.tool().writes() && !request.writing().dryRun();
    }

    /** The tables that a name leads to, with their schemas. Without facts about it, that is the name as it stands. */
    public List<CatalogFacts.Table> resolve(TableName name) {
        return facts.resolveOrPlace(name, schema);
    }
}
