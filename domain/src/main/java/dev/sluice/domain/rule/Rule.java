package dev.sluice.domain.rule;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One policy. A call runs only if no rule objects, so adding a rule can never allow more.
 *
 * <p>A rule may be asked several times about one call, and about several calls at once, so it keeps no state.
 */
@FunctionalInterface
public interface Rule {
    Optional<Refusal> objection(AccessRequest call);

    /** The names to look up in the catalog before {@link #objection} is asked. All rules share one round trip. */
    default Set<TableName> factsWanted(AccessRequest call) {
        return Set.of();
    }

    /** Those of Sluice's own that go by a call's text alone, so that they can refuse it without reaching the database. */
    static List<Rule> onText() {
        return List.of(new AccessRule(), new ScriptRule(), new ReadToolRule());
    }

    /** Sluice's own policies, in the order that gives the most useful refusal, and then a team's. */
    static List<Rule> standardAnd(List<? extends Rule> more) {
        Stream<Rule> own = Stream.of(
                new FunctionRule(),
                new PrivilegeRule(),
                new AccessRule(),
                new ScriptRule(),
                new ReadToolRule(),
                new TableRule(),
                new TableAccessRule(),
                new CascadeRule(),
                new MaskMarkerRule());
        return Stream.concat(own, more.stream()).toList();
    }
}
