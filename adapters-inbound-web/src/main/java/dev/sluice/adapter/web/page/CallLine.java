package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.History;
import dev.sluice.domain.value.Truncation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One entry of the history, with the links from a write to its approval and its undo. */
record CallLine(
        Moment time,
        String user,
        String connection,
        String tool,
        String statement,
        Tag outcome,
        String detail,
        List<Link> links,
        List<Fact> facts) {
    /** An intent line has a write's whole text, which may be a megabyte. */
    private static final int STATEMENT_CHARS = 4_000;

    record Link(String text, String address) {}

    static CallLine of(History.Entry entry) {
        History.Approval approval = entry.approval();
        String author = entry.user() == null ? "local" : Phrases.shown(entry.user());
        // A decision is filed under the write's author, who must not seem to have made it.
        String decider = entry.tool().equals("console") && approval != null ? approval.by() : null;
        return new CallLine(
                Moment.of(entry.time()),
                decider == null ? author : Phrases.shown(decider),
                Phrases.shown(entry.connection()),
                decider == null
                        ? Phrases.shown(entry.tool()) + (entry.dryRun() ? ", dry run" : "")
                        : "Decided on a request of " + author,
                statement(entry),
                outcome(entry),
                entry.outcome().equals("ok") ? Phrases.count(entry.rows(), "row") : Phrases.shown(entry.code()),
                links(entry),
                Fact.known(
                        Fact.of("Time", entry.time().toString()),
                        Fact.of("Took", decider != null ? null : Phrases.number(entry.durationMs()) + " ms"),
                        Fact.of("Environment", entry.env()),
                        Fact.of("Target", entry.target()),
                        Fact.of("Approval", approval == null ? null : decision(approval)),
                        Fact.of("Undo id", entry.undo()),
                        Fact.of("Call id", entry.id())));
    }

    private static String statement(History.Entry entry) {
        String text = entry.statement() == null ? entry.target() : entry.statement();
        return Phrases.shown(
                entry.undoOf() != null
                        ? "Undo " + entry.undoOf()
                        : Truncation.cut(Objects.toString(text, ""), STATEMENT_CHARS));
    }

    private static Tag outcome(History.Entry entry) {
        return new Tag(
                Phrases.shown(entry.outcome()),
                switch (entry.outcome()) {
                    case "ok", "approved" -> "good";
                    case "refused" -> "warn";
                    case "error", "declined" -> "bad";
                    default -> "plain";
                });
    }

    private static String decision(History.Approval approval) {
        return approval.decision() + (approval.by() == null ? "" : " by " + approval.by());
    }

    private static List<Link> links(History.Entry entry) {
        List<Link> links = new ArrayList<>();
        History.Approval approval = entry.approval();
        add(links, "Approval", "/approvals/", approval == null ? null : approval.ticket());
        add(links, "Undone", "/history?related=", entry.undone() ? entry.undo() : null);
        add(links, "The write", "/history?related=", entry.undoOf());
        return links;
    }

    private static void add(List<Link> links, String text, String start, @Nullable String id) {
        if (id != null) {
            links.add(new Link(text, start + Phrases.inUrl(id)));
        }
    }
}
