package dev.sluice.domain.sql.dialect;

import dev.sluice.domain.name.TableName;
import java.util.Map;
import java.util.Set;

/**
 * What the guard may assume of a call from its name alone.
 *
 * @param grammar words, in upper case, that no unquoted call can take to a user's function of the name
 * @param common the engine's functions, in upper case. One that is missing from these two sets is taken for a user's,
 *     and is allowed all the same.
 * @param takeATable functions, in lower case, whose first argument spells a table that the rules must permit
 * @param readATable functions, in lower case, that read one table whatever their arguments
 */
public record BuiltInFunctions(
        Set<String> grammar, Set<String> common, Set<String> takeATable, Map<String, TableName> readATable) {
    public static final BuiltInFunctions NONE = new BuiltInFunctions(Set.of(), Set.of(), Set.of(), Map.of());
}
