package dev.sluice.application.pipeline;

import dev.sluice.application.pipeline.ApprovalRecord.Channel;
import dev.sluice.application.pipeline.ApprovalRecord.Decision;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.Announcer;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.application.port.out.Tickets;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.People;
import dev.sluice.domain.value.Visible;
import java.util.Optional;
import java.util.OptionalLong;

/** Gets a person's decision on a production write or export. Whatever goes wrong here, it does not run. */
final class Approvals {
    private final Tickets tickets;
    private final Announcer announcer;
    private final Proposals proposals;

    Approvals(OutboundPorts services) {
        this.tickets = services.tickets();
        this.announcer = services.announcer();
        this.proposals = new Proposals(services.json());
    }

    /**
     * What a person was shown, if they have already approved exactly this call, in a form that it answers or in a
     * terminal. The store then holds the write to those rows.
     *
     * @throws Refusal if they declined it
     */
    Optional<ApprovedRows> redeem(Stage.Permitted permitted) {
        Call call = permitted.call();
        String fingerprint = proposals.fingerprint(permitted);
        Optional<Person.Reply> reply = call.caller
                .person()
                .reply()
                .filter(given -> !isShared(call) && given.shown().fingerprint().equals(fingerprint));
        if (reply.isPresent()
                && isApprovedInForm(call, reply.get().shown(), reply.get().decision())) {
            return Optional.of(reply.get().shown().binding());
        }
        TicketDecision verdict = decisionOn(call, fingerprint).orElse(null);
        if (verdict == null) {
            return Optional.empty();
        }
        Decision decision = verdict.approved() ? Decision.APPROVED : Decision.DECLINED;
        call.approval = new ApprovalRecord(
                decision, isShared(call) ? Channel.CONSOLE : Channel.TERMINAL, verdict.by(), null, verdict.ticket());
        if (!verdict.approved()) {
            throw Code.APPROVAL_REQUIRED.refusal(declined(call)
                    + (verdict.comment().isEmpty()
                            ? ""
                            : " The comment of " + verdict.by() + ": " + verdict.comment()));
        }
        return Optional.of(verdict.shown().binding());
    }

    /** Puts a write to a person. It returns only with an approval. */
    ApprovedRows ask(Stage.Permitted permitted, PreviewReport report) {
        Preview preview = report.preview();
        return ask(
                permitted,
                proposals.ofWrite(permitted, report),
                preview.ending == null ? effect(preview.affected()) : "it stops a session");
    }

    /** The same for an export. */
    ApprovedRows askForExport(Stage.Permitted permitted, Exporting.Outcome found, int budgetLeft) {
        return ask(
                permitted,
                proposals.ofExport(permitted, found, budgetLeft),
                "it has " + ExportPrompt.amount(found) + ", and the budget has " + budgetLeft + " left");
    }

    /** Asks through the client, and falls back on a ticket. */
    private ApprovedRows ask(Stage.Permitted permitted, Proposal proposal, String effect) {
        Call call = permitted.call();
        if (isShared(call)) {
            throw waitForConsole(permitted, proposal, effect);
        }
        if (isApprovedInForm(call, proposal, call.caller.person().ask(proposal))) {
            return proposal.binding();
        }
        if (call.caller.isCancelled()) {
            call.approval = ApprovalRecord.throughClient(Decision.WITHDRAWN, call.caller);
            throw Code.APPROVAL_REQUIRED.refusal(nothingDone(call) + "the call was cancelled.");
        }
        String ticket = issue(call, proposal).id();
        call.approval = new ApprovalRecord(Decision.PENDING, Channel.TERMINAL, null, null, ticket);
        throw Code.APPROVAL_REQUIRED.refusal(nothingDone(call) + "no person has approved " + subject(call) + " ("
                + effect
                + "). If they want it, " + howToApprove(ticket));
    }

    /** Files a ticket, tells the team of it once, and gives the model the link. */
    private Refusal waitForConsole(Stage.Permitted permitted, Proposal proposal, String effect) {
        Call call = permitted.call();
        Tickets.Filed ticket = issue(call, proposal);
        call.approval = new ApprovalRecord(Decision.PENDING, Channel.CONSOLE, null, null, ticket.id());
        String link = announcer.linkTo(ticket.id());
        if (ticket.isNew()) {
            announcer.post((call.request.reading().export() == null ? "A write" : "An export") + " by "
                    + Visible.line(call.caller.identity().id()) + " on "
                    + permitted.connection().name()
                    + " waits for approval: " + link);
        }
        People approvers = permitted.connection().audience().approvers();
        return Code.APPROVAL_REQUIRED.refusal(
                nothingDone(call) + "no person has approved " + subject(call) + " (" + effect
                        + "). Give the person this link: " + link + " There, within an hour, "
                        + (approvers.isEmpty()
                                ? "they can approve it."
                                : "somebody else can approve it, of: " + String.join(", ", approvers.texts()) + ".")
                        + " Once they say that it is approved, repeat this call unchanged.");
    }

    /** On a shared server the client is the agent's, so its word counts for nothing. */
    private static boolean isShared(Call call) {
        return !call.caller.identity().isLocal();
    }

    /** Notes that the connection's {@code approval = "client"} let the write through. */
    void leaveToClient(Stage.Permitted permitted) {
        Call call = permitted.call();
        call.approval = ApprovalRecord.throughClient(Decision.DELEGATED, call.caller);
    }

    /** False if the form brought no answer. It refuses the call if the answer is no, or is still to come. */
    private boolean isApprovedInForm(Call call, Proposal shown, Person.Decision decision) {
        return switch (decision) {
            case UNANSWERED -> false;
            case APPROVED -> {
                call.approval = ApprovalRecord.throughClient(Decision.APPROVED, call.caller);
                yield true;
            }
            case PENDING -> {
                call.approval = ApprovalRecord.throughClient(Decision.PENDING, call.caller);
                throw Code.APPROVAL_REQUIRED.refusal(nothingDone(call) + "the person is being asked.");
            }
            case DECLINED -> {
                call.approval = ApprovalRecord.throughClient(Decision.DECLINED, call.caller);
                throw Code.APPROVAL_REQUIRED.refusal(declined(call) + offerIfUnseen(call, shown));
            }
        };
    }

    /** Some clients decline a form without showing it. */
    private String offerIfUnseen(Call call, Proposal shown) {
        try {
            return " Only if they say that they saw no prompt: "
                    + howToApprove(issue(call, shown).id());
        } catch (Refusal noTicketCanBeFiled) {
            return "";
        }
    }

    /** A store that fails has no approval to give. The person can still be asked through a form. */
    private Optional<TicketDecision> decisionOn(Call call, String fingerprint) {
        try {
            return tickets.redeem(call.caller.owner(), fingerprint);
        } catch (Refusal storeFailed) {
            return Optional.empty();
        }
    }

    private Tickets.Filed issue(Call call, Proposal proposal) {
        try {
            return tickets.issue(call.caller.owner(), proposal);
        } catch (Refusal failure) {
            throw failure.code()
                    .refusal(nothingDone(call) + "no person has approved " + subject(call)
                            + ", and no ticket could be filed. " + failure.getMessage());
        }
    }

    private static String declined(Call call) {
        return nothingDone(call) + "the person declined " + subject(call)
                + ". Do not ask again, and do not try it in another way, unless they tell you to.";
    }

    private static String nothingDone(Call call) {
        return call.request.reading().export() == null ? "Nothing was changed: " : "Nothing was exported: ";
    }

    private static String subject(Call call) {
        return call.request.reading().export() == null ? "this write" : "this export";
    }

    private static String howToApprove(String ticket) {
        return "they run `sluice approve " + ticket
                + "` in their own terminal within ten minutes. Then repeat this call unchanged.";
    }

    private static String effect(OptionalLong affected) {
        if (affected.isEmpty()) {
            return "the rows affected cannot be counted beforehand";
        }
        return affected.getAsLong() + (affected.getAsLong() == 1 ? " row" : " rows") + " affected";
    }
}
