package dev.sluice.application.port.out;

import dev.sluice.domain.name.TableName;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A part of a schema that is not a table: a routine, a type, a sequence or an extension.
 *
 * @param arguments a routine's, in brackets and without defaults. Anything else has none.
 * @param traits what it returns or is made from, and how it runs
 * @param definition a routine's body, an enum's members or a domain's constraints; null where the server withholds it
 * @param usedBy the columns of a type, by table. Masking one of them hides what the type says of its values.
 */
public record SchemaObject(
        TableName name,
        String kind,
        @Nullable String comment,
        @Nullable String arguments,
        @Nullable String traits,
        @Nullable String definition,
        Map<TableName, Set<String>> usedBy) {
    public boolean isRoutine() {
        return arguments != null;
    }
}
