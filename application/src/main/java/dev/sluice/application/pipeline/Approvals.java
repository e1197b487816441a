package dev.sluice.application.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.pipeline.ApprovalRecord.Channel;
import dev.sluice.application.pipeline.ApprovalRecord.Decision;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.application.port.out.Tickets;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Gets a person's decision on a production write. Whatever goes wrong here, the write does not run. */
final class Approvals {
    private static final String DECLINED = "Nothing was changed: the person declined this write. Do not ask again, and"
            + " do not try it in another way, unless they tell you to.";

    private final Tickets tickets;
    private final Json json;

    Approvals(Tickets tickets, Json json) {
        this.tickets = tickets;
        this.json = json;
    }

    /**
     * What a person was shown, if they have already approved exactly this call, in a form that it answers or in a
     * terminal. The store then holds the write to those rows.
     *
     * @throws Refusal if they declined it
     */
    Optional<ApprovedRows> redeem(Stage.Permitted permitted) {
        Call call = permitted.call();
        String fingerprint = fingerprint(permitted);
        Optional<Person.Reply> reply = call.caller
                .person()
                .reply()
                .filter(given -> given.shown().fingerprint().equals(fingerprint));
        if (reply.isPresent()
                && isApprovedInForm(call, reply.get().shown(), reply.get().decision())) {
            return Optional.of(reply.get().shown().binding());
        }
        TicketDecision verdict = decisionOn(call, fingerprint).orElse(null);
        if (verdict == null) {
            return Optional.empty();
        }
        Decision decision = verdict.approved() ? Decision.APPROVED : Decision.DECLINED;
        call.approval = new ApprovalRecord(decision, Channel.TERMINAL, verdict.by(), null, verdict.ticket());
        if (!verdict.approved()) {
            throw Code.APPROVAL_REQUIRED.refusal(DECLINED);
        }
        return Optional.of(verdict.shown().binding());
    }

    /** Asks through the client, and falls back on a ticket. It returns only with an approval. */
    ApprovedRows ask(Stage.Permitted permitted, PreviewReport report) {
        Call call = permitted.call();
        Proposal proposal = new Proposal(
                fingerprint(permitted),
                ApprovalPrompt.of(permitted, report, json),
                report.preview().binding());
        if (isApprovedInForm(call, proposal, call.caller.person().ask(proposal))) {
            return proposal.binding();
        }
        if (call.caller.isCancelled()) {
            call.approval = ApprovalRecord.throughClient(Decision.WITHDRAWN, call.caller);
            throw Code.APPROVAL_REQUIRED.refusal("Nothing was changed: the call was cancelled.");
        }
        String ticket = issue(call, proposal);
        call.approval = new ApprovalRecord(Decision.PENDING, Channel.TERMINAL, null, null, ticket);
        throw Code.APPROVAL_REQUIRED.refusal("Nothing was changed: no person has approved this write ("
                + (report.preview().ending == null ? effect(report.preview().affected()) : "it stops a session")
                + "). If they want it, " + howToApprove(ticket));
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
                throw Code.APPROVAL_REQUIRED.refusal("Nothing was changed: the person is being asked.");
            }
            case DECLINED -> {
                call.approval = ApprovalRecord.throughClient(Decision.DECLINED, call.caller);
                throw Code.APPROVAL_REQUIRED.refusal(DECLINED + offerIfUnseen(call, shown));
            }
        };
    }

    /** Some clients decline a form without showing it. */
    private String offerIfUnseen(Call call, Proposal shown) {
        try {
            return " Only if they say that they saw no prompt: " + howToApprove(issue(call, shown));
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

    private String issue(Call call, Proposal proposal) {
        try {
            return tickets.issue(call.caller.owner(), proposal);
        } catch (Refusal failure) {
            throw failure.code()
                    .refusal("Nothing was changed: no person has approved this write, and no ticket could be filed. "
                            + failure.getMessage());
        }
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

    /** It covers the database too, since two configurations may each have a connection of this name. */
    private String fingerprint(Stage call) {
        Endpoint endpoint = call.connection().endpoint();
        String place = Arrays.asList(
                        endpoint.hosts(),
                        endpoint.hostaddr(),
                        endpoint.database(),
                        endpoint.user(),
                        new TreeMap<>(endpoint.options()),
                        call.schema())
                .toString();
        return HexFormat.of().formatHex(Digests.sha256((place + call.identity(json)).getBytes(UTF_8)));
    }
}
