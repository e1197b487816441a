package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.ConnectionOverview.Policy;
import java.util.List;

/** The connections that are open to one person. Showing it reaches no database. */
public record ConnectionsPage(List<Policy> policies) implements Page {
    @Override
    public String title() {
        return "Connections";
    }

    public List<PolicyCard> cards() {
        return policies.stream().map(PolicyCard::new).toList();
    }
}
