package dev.sluice.adapter.web;

import dev.sluice.adapter.web.page.ApprovalsPage;
import dev.sluice.adapter.web.page.ConnectionPage;
import dev.sluice.adapter.web.page.ConnectionsPage;
import dev.sluice.adapter.web.page.HistoryPage;
import dev.sluice.adapter.web.page.HistoryQuery;
import dev.sluice.adapter.web.page.TicketPage;
import dev.sluice.adapter.web.page.Viewer;
import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.ConnectionOverview.Policy;
import dev.sluice.application.port.in.ConsolePorts;
import dev.sluice.application.port.in.History;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Identity;
import java.time.Instant;
import java.util.List;
import org.eclipse.jetty.http.HttpStatus;

/** The pages of someone who is signed in. Each passes their identity to a port, which decides what they get. */
record PageRoutes(ConsolePorts ports, Visit visit, Viewer viewer, Instant now) {
    void approvals() {
        visit.show(new ApprovalsPage(ports.desk().list(viewer.person())));
    }

    void ticket() {
        ports.desk()
                .get(viewer.person(), named())
                .ifPresentOrElse(
                        item -> visit.show(new TicketPage(item, viewer.csrf())),
                        () -> visit.refuse(
                                HttpStatus.NOT_FOUND_404,
                                "No such request",
                                "It is no longer kept, or is not yours to see. Only its author and its approvers can."));
    }

    void approve() {
        visit.redirect(
                "/approvals/" + ports.desk().approve(viewer.person(), named()).ticket());
    }

    void decline() {
        // A browser counts a line's end as one character, and sends two.
        String comment = visit.field("comment").replace("\r\n", "\n").strip();
        visit.redirect("/approvals/"
                + ports.desk().decline(viewer.person(), named(), comment).ticket());
    }

    void history() {
        Identity person = viewer.person();
        HistoryQuery query = new HistoryQuery(visit::parameter);
        History.Filter filter = query.filter(now);
        String older = visit.parameter("older");
        visit.show(new HistoryPage(
                query,
                ports.history().page(person, filter, older.isEmpty() ? null : older),
                query.related() == null ? ports.history().hours(person, filter) : List.of(),
                ports.history().showsEveryone(person),
                ports.connections().list(person).stream().map(Policy::name).toList(),
                now));
    }

    void connections() {
        visit.show(new ConnectionsPage(ports.connections().list(viewer.person())));
    }

    void connection() {
        ports.connections().list(viewer.person()).stream()
                .filter(policy -> policy.name().equals(named()))
                .findFirst()
                .ifPresentOrElse(
                        policy -> visit.show(examined(policy, viewer.person())),
                        () -> visit.refuse(
                                HttpStatus.NOT_FOUND_404,
                                "No such connection",
                                "No connection of that name is open to you."));
    }

    /** The policy is worth seeing while the database is down, so a failure is a part of the page. */
    private ConnectionPage examined(Policy policy, Identity person) {
        Answer health = ports.connections().health(person, policy.name());
        try {
            return new ConnectionPage(policy, ports.connections().masked(person, policy.name()), null, health);
        } catch (Refusal failure) {
            return new ConnectionPage(policy, List.of(), failure.getMessage(), health);
        }
    }

    /** The second step of the path, as in {@code /approvals/TICKET/approve}. */
    private String named() {
        return visit.path().split("/", -1)[2];
    }
}
