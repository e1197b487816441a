package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.ApprovalDesk;
import dev.sluice.application.port.in.ApprovalDesk.Item;
import dev.sluice.application.port.in.ApprovalDesk.Standing;
import dev.sluice.application.port.in.ProposedWrite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One write, with all that a person needs to decide on it. The decision comes last, on a phone and by keyboard too. */
public record TicketPage(Item item, String csrf) implements Page {
    @Override
    public String title() {
        return Phrases.headline(write());
    }

    public ProposedWrite write() {
        return item.write();
    }

    public Tag standing() {
        return Tag.of(item.standing());
    }

    public String author() {
        return Phrases.shown(item.author());
    }

    public Moment asked() {
        return Moment.of(item.asked());
    }

    public @Nullable Moment expires() {
        boolean open = item.standing() == Standing.WAITING || item.standing() == Standing.APPROVED;
        return open ? Moment.of(item.expires()) : null;
    }

    public List<RowDiff> rows() {
        return write().rows().stream().map(row -> RowDiff.of(row, write())).toList();
    }

    public List<String> effects() {
        return write().effects().stream().map(Phrases::capitalized).toList();
    }

    public @Nullable Tag undoing() {
        return write().undoing().isEmpty() ? null : new Tag(write().undoing(), write().undoable() ? "good" : "bad");
    }

    public List<Fact> facts() {
        return Fact.known(
                Fact.of("Engine", write().engine()),
                Fact.of("Schema", write().schema()),
                Fact.of("Target", write().target()),
                Fact.of("Needs", String.join(", ", write().needs())));
    }

    public @Nullable String outcome() {
        String by = Phrases.shown(item.decidedBy());
        return switch (item.standing()) {
            case WAITING -> null;
            case APPROVED -> "Approved by " + by + ". It runs when the agent repeats its call.";
            case USED ->
                "Approved by " + by + ", and the agent has repeated its call. The history says how that ended.";
            case DECLINED -> "Declined by " + by + ".";
            case EXPIRED ->
                by.isEmpty()
                        ? "Nobody decided in time, so it did not run."
                        : "Approved by " + by + ", but the agent did not repeat its call in time, so it did not run.";
        };
    }

    public @Nullable String comment() {
        String comment = Phrases.shown(item.comment());
        return comment.isEmpty() ? null : comment;
    }

    public int longestComment() {
        return ApprovalDesk.LONGEST_COMMENT;
    }
}
