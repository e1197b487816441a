package dev.sluice.application.port.in;

import dev.sluice.application.answer.Answer;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.identity.Identity;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The connections that are open to one person, with nothing about where they lead. */
public interface ConnectionOverview {
    /**
     * One connection's policy.
     *
     * @param engine its title, such as "PostgreSQL"
     * @param left what this person has left of the budget
     * @param status {@code unknown}, {@code reachable} or {@code unreachable}, as the last call found it
     */
    record Policy(
            String name,
            String engine,
            Env env,
            @Nullable String description,
            Set<Permission> access,
            TableRules tables,
            Limits limits,
            WritePolicy writes,
            boolean savedOnly,
            Audience audience,
            @Nullable Budget budget,
            @Nullable Budget left,
            String status) {}

    record MaskedTable(String table, List<String> columns) {}

    /** It reaches no database. */
    List<Policy> list(Identity person);

    /** The open tables that have masked columns, by the catalog. A failure is a {@code Refusal}. */
    List<MaskedTable> masked(Identity person, String connection);

    /** A call of {@code db_health} in their name. Its body has {@code findings}, {@code passed} and {@code not_checked}. */
    Answer health(Identity person, String connection);
}
