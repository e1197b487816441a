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

/** Gets a person's decision on a production write or export. Whatever goes wrong here, it does not run. */
final class Approvals {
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
            throw Code.APPROVAL_REQUIRED.refusal(declined(call));
        }
        return Optional.of(verdict.shown().binding());
    }

    /** Puts a write to a person. It returns only with an approval. */
    ApprovedRows ask(Stage.Permitted permitted, PreviewReport report) {
        Preview preview = report.preview();
        return ask(
                permitted.call(),
                new Proposal(fingerprint(permitted), ApprovalPrompt.of(permitted, report, json), preview.binding()),
                preview.ending == null ? effect(preview.affected()) : "it stops a session");
    }

    /** The same for an export. A live table grows while they decide, so a tenth more is covered, and they are told so. */
    ApprovedRows askForExport(Stage.Permitted permitted, int rows, int budgetLeft) {
        int most = Math.min(rows + rows / 10, permitted.wantedRows());
        return ask(
                permitted.call(),
                new Proposal(
                        fingerprint(permitted),
                        ExportPrompt.of(permitted, rows, budgetLeft, most, json),
                        new ApprovedRows(most, null, false)),
                "it has " + ExportPrompt.amount(rows, budgetLeft) + ", and the budget has " + budgetLeft + " left");
    }

    /** Asks through the client, and falls back on a ticket. */
    private ApprovedRows ask(Call call, Proposal proposal, String effect) {
        if (isApprovedInForm(call, proposal, call.caller.person().ask(proposal))) {
            return proposal.binding();
        }
        if (call.caller.isCancelled()) {
            call.approval = ApprovalRecord.throughClient(Decision.WITHDRAWN, call.caller);
            throw Code.APPROVAL_REQUIRED.refusal(nothingDone(call) + "the call was cancelled.");
        }
        String ticket = issue(call, proposal);
        call.approval = new ApprovalRecord(Decision.PENDING, Channel.TERMINAL, null, null, ticket);
        throw Code.APPROVAL_REQUIRED.refusal(nothingDone(call) + "no person has approved " + subject(call) + " ("
                + effect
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
                    .refusal(nothingDone(call) + "no person has approved " + subject(call)
                            + ", and no ticket could be filed. " + failure.getMessage());
        }
    }

    private static String declined(Call call) {
        return nothingDone(call) + "the person declined " + subject(call)
                + ". Do not ask again, and do not try it in another way, unless they tell you to.";
    }

    private static String nothingDone(Call call) {
        return call.request.export() == null ? "Nothing was changed: " : "Nothing was exported: ";
    }

    private static String subject(Call call) {
        return call.request.export() == null ? "this write" : "this export";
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
