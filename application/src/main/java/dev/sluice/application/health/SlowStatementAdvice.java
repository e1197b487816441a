package dev.sluice.application.health;

import dev.sluice.application.port.out.Check;
import dev.sluice.domain.advice.IndexAdvice;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Adds index advice to the rows of the slowest statements. Each costs several queries, so only a few get it, and once. */
public final class SlowStatementAdvice {
    private static final int MOST_STATEMENTS = 8;

    /** No index makes a statement much faster than this. */
    private static final double LEAST_MEAN_MS = 2;

    private static final Pattern SEARCHES = Pattern.compile("(?i)\\s*(?:SELECT|WITH|UPDATE|DELETE|\\(|/\\*|--)");

    private final Function<String, Optional<Value>> advisor;
    private final Set<String> considered = new HashSet<>();

    public SlowStatementAdvice(Function<String, Optional<Value>> advisor) {
        this.advisor = advisor;
    }

    /** The row as it is shown, with any advice for the statement as it was measured. */
    Value.Obj added(Value.Obj measured, Value.Obj shown) {
        String statement = Trees.text(measured, Check.STATEMENT);
        if (statement == null
                || !SEARCHES.matcher(statement).lookingAt()
                || HealthRedactor.WITHHELD.equals(Trees.text(shown, Check.STATEMENT))
                || Trees.number(measured, "mean_ms") < LEAST_MEAN_MS
                || considered.size() == MOST_STATEMENTS
                || !considered.add(statement)) {
            return shown;
        }
        return advisor.apply(statement)
                .map(advice -> Trees.with(shown, IndexAdvice.KEY, advice))
                .orElse(shown);
    }
}
