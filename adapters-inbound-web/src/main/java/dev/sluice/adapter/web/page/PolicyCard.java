package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.ConnectionOverview.Policy;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.name.Glob;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A connection's policy in words. */
record PolicyCard(Policy policy) {
    record Meter(String label, long left, long whole, String text) {}

    public String address() {
        return "/connections/" + Phrases.inUrl(policy.name());
    }

    public Tag env() {
        return Tag.of(policy.env());
    }

    public List<Fact> summary() {
        return Fact.known(
                Fact.of("Access", String.join(", ", Permission.labels(policy.access()))),
                Fact.of("Approval", approval()),
                Fact.of("Undo", undo()),
                Fact.of("Last call", policy.status().equals("unknown") ? null : policy.status()));
    }

    public List<Fact> details() {
        return Fact.known(
                Fact.of("Open to", String.join(", ", policy.audience().who().texts())),
                Fact.of("Queries", policy.savedOnly() ? "only the saved ones" : null),
                Fact.of("Schemas", String.join(", ", policy.tables().schemas())),
                Fact.of("Only the tables", patterns(policy.tables().allow())),
                Fact.of("Closed tables", patterns(policy.tables().deny())),
                Fact.of("By table", byTable()),
                Fact.of(
                        "A read",
                        "up to " + Phrases.count(policy.limits().maxRows(), "row") + ", within "
                                + Phrases.number(policy.limits().timeoutMs()) + " ms"),
                Fact.of(
                        "A write",
                        writes() ? "up to " + Phrases.count(policy.writes().maxAffectedRows(), "row") : null));
    }

    public List<Meter> meters() {
        Budget whole = policy.budget();
        Budget left = policy.left();
        return whole == null || left == null
                ? List.of()
                : List.of(
                        meter("Queries", left.queries(), whole.queries()),
                        meter("Rows", left.rows(), whole.rows()),
                        meter("Database seconds", left.dbSeconds(), whole.dbSeconds()));
    }

    public String budget() {
        Budget whole = policy.budget();
        return whole == null
                ? "It has no budget."
                : "What is left of your budget, for any " + Phrases.count(whole.windowMinutes(), "minute") + ".";
    }

    private boolean writes() {
        return Permission.anyWrites(policy.access());
    }

    private @Nullable String approval() {
        List<String> approvers = policy.audience().approvers().texts();
        if (!writes() || policy.env() != Env.PROD) {
            return writes() ? "none needed" : null;
        }
        if (policy.writes().approval() == WritePolicy.Approval.CLIENT) {
            return "left to the client";
        }
        return approvers.isEmpty() ? "by the author" : "by a second person: " + String.join(", ", approvers);
    }

    private @Nullable String undo() {
        int days = policy.writes().undoDays();
        return !writes() ? null : days == 0 ? "none" : "for " + Phrases.count(days, "day");
    }

    private String byTable() {
        return policy.tables().access().entries().stream()
                .map(entry ->
                        entry.pattern().pattern() + ": " + String.join(", ", Permission.labels(entry.permissions())))
                .collect(Collectors.joining("; "));
    }

    private static String patterns(List<Glob> globs) {
        return globs.stream().map(Glob::pattern).collect(Collectors.joining(", "));
    }

    private static Meter meter(String label, long left, long whole) {
        return new Meter(label, left, whole, Phrases.number(left) + " of " + Phrases.number(whole));
    }
}
