package dev.sluice.domain.identity;

import java.util.List;

/**
 * The people of one connection on a shared server.
 *
 * @param who those who may use it. Nobody else can tell from a tool that it exists.
 * @param approvers those who decide on its production writes. Without any, each author decides on their own.
 */
public record Audience(People who, People approvers) {
    public static final Audience NOBODY = new Audience(People.NOBODY, People.NOBODY);

    public boolean admits(Identity person) {
        return person.isLocal() || who.include(person);
    }

    public boolean hasApprover(Identity person) {
        return approvers.include(person);
    }

    /** Whether they may approve or decline what the one with this {@link Identity#owner} has asked for. */
    public boolean letsDecide(Identity person, String author) {
        if (person.isLocal() || author.isEmpty()) {
            return person.owner().equals(author);
        }
        return approvers.isEmpty()
                ? person.owner().equals(author) && admits(person)
                : hasApprover(person) && !person.resembles(author);
    }

    /** Admits those whom both name. An empty {@code approvers} lets authors decide, so it cannot stand for none in common. */
    public Audience and(Audience newer) {
        People both = approvers.and(newer.approvers);
        boolean nobody = both.isEmpty() && !approvers.equals(newer.approvers);
        People.Entry matchesNobody = new People.Entry("nobody, until a reload", Identity.Source.LOCAL, true, "");
        return new Audience(who.and(newer.who), nobody ? new People(List.of(matchesNobody)) : both);
    }
}
