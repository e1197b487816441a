package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.ApprovalDesk.Item;
import dev.sluice.application.port.in.ApprovalDesk.Standing;
import dev.sluice.domain.value.Truncation;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The writes that wait, and the latest that were decided. The page's script keeps it current. */
public record ApprovalsPage(List<Item> items) implements Page {
    /** More than the widest screen shows. The list is fetched every few seconds, and a statement may be a megabyte. */
    private static final int STATEMENT_CHARS = 200;

    record Group(String heading, List<Line> lines) {}

    record Line(
            String ticket,
            String headline,
            boolean lasting,
            Tag standing,
            String statement,
            String author,
            String connection,
            Moment asked) {}

    @Override
    public String title() {
        return theirs() == 0 ? "Approvals" : "(" + theirs() + ") Approvals";
    }

    public String summary() {
        return theirs() == 0
                ? "Nothing waits for your decision."
                : Phrases.count(theirs(), "request") + (theirs() == 1 ? " waits" : " wait") + " for your decision.";
    }

    public boolean nothingWaits() {
        return items.stream().noneMatch(ApprovalsPage::waits);
    }

    public List<Group> groups() {
        return Stream.of(
                        group("Waiting for you", item -> waits(item) && item.mayDecide()),
                        group("Waiting for someone else", item -> waits(item) && !item.mayDecide()),
                        group("Earlier", item -> !waits(item)))
                .filter(group -> !group.lines().isEmpty())
                .toList();
    }

    private long theirs() {
        return items.stream().filter(item -> waits(item) && item.mayDecide()).count();
    }

    private Group group(String heading, Predicate<Item> belongs) {
        return new Group(
                heading, items.stream().filter(belongs).map(ApprovalsPage::line).toList());
    }

    private static Line line(Item item) {
        return new Line(
                item.ticket(),
                Phrases.headline(item.write()),
                waits(item)
                        && !item.write().undoable()
                        && !item.write().undoing().isEmpty(),
                Tag.of(item.standing()),
                Truncation.cut(item.write().statement(), STATEMENT_CHARS),
                Phrases.shown(item.author()),
                item.write().connection(),
                Moment.of(item.asked()));
    }

    private static boolean waits(Item item) {
        return item.standing() == Standing.WAITING;
    }
}
