package dev.sluice.domain.rule;

import dev.sluice.domain.failure.Refusal;
import java.util.List;
import java.util.Optional;

/** One policy. A call runs only if no rule objects, so adding a rule can never allow more. */
@FunctionalInterface
public interface Rule {
    Optional<Refusal> objection(Action action);

    /** Sluice's own policies, in the order that gives the most useful refusal. */
    static List<Rule> standard() {
        return List.of(new AccessRule(), new ScriptRule(), new ReadToolRule(), new TableRule(), new StandInRule());
    }
}
